import pytest

from mars.engine import cores

V1 = "4:memory:/job\n3:cpu,cpuacct:/docker/abc\n"


def v1_files(folder, quota):
    return {f"{folder}/cpu.cfs_quota_us": f"{quota}\n", f"{folder}/cpu.cfs_period_us": "100000\n"}


@pytest.mark.parametrize(
    ("groups", "files", "expected"),
    [
        ("0::/\n", {"cpu.max": "150000 100000\n"}, 2),
        ("0::/\n", {"cpu.max": "5000 100000\n"}, 1),
        ("0::/\n", {"cpu.max": "max 100000\n"}, None),
        ("0::/a/b\n", {"a/cpu.max": "300000 100000\n", "a/b/cpu.max": "800000 100000\n"}, 3),
        ("0::/a/b\n", {"other/cpu.max": "100000 100000\n"}, None),
        (V1, v1_files("cpu,cpuacct/docker/abc", 400000), 4),
        (V1, v1_files("cpu,cpuacct", 200000), 2),  # inside the container, its group is the topmost
        (V1, v1_files("cpu,cpuacct", -1), None),
    ],
)
def test_the_tightest_quota_counts_rounded_up(tmp_path, groups, files, expected):
    files = {"proc/self/cgroup": groups} | {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert cores.quota_cores(str(tmp_path)) == expected


def test_a_system_without_control_groups_has_no_quota(tmp_path):
    assert cores.quota_cores(str(tmp_path)) is None


@pytest.mark.parametrize(("quota", "expected"), [(2, 2), (64, 8), (None, 8)])
def test_a_quota_only_lowers_the_usable_cores(monkeypatch, quota, expected):
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(8), raising=False)
    monkeypatch.setattr(cores, "quota_cores", lambda: quota)
    assert cores.usable_cores() == expected
