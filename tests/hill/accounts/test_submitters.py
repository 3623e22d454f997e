from hill.accounts.ownership import Identity


def submitter(address):
    return Identity(network_address=address).submitter


def test_the_addresses_of_one_ipv6_subscriber_share_their_quotas():
    assert submitter("2001:db8:0:1::5") == submitter("2001:db8:0:1:ffff::9") != submitter("2001:db8:0:2::5")


def test_ipv4_addresses_stay_apart_on_a_dual_stack_socket():
    assert submitter("192.0.2.1") == submitter("::ffff:192.0.2.1") != submitter("::ffff:192.0.2.2")
