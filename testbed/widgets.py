"""A small site that shows the widgets alone, under a strict content security policy and CSRF protection."""

from pathlib import Path

import pytest
from flask import Flask, Response, render_template_string, request
from flask_wtf import CSRFProtect
from jinja2 import ChoiceLoader, DictLoader

import hill
import mars
from hill.reports import replay
from hill.web import errors
from hill.web.editor import answer_editor
from hill.web.repeats.keys import new_key
from testbed.servers import serving

FRAME = """{%% extends "base.html" %%}
{%% from "widgets/chart.html" import line_chart %%}{%% from "widgets/editor.html" import editor %%}
{%% from "widgets/heatmap.html" import heatmap %%}{%% from "widgets/replay.html" import replay %%}
{%% import "widgets/parts.html" as parts %%}{%% block content %%}%s{%% endblock %%}"""


class WidgetSite(Flask):
    def __init__(self):
        super().__init__(__name__, root_path=str(Path(hill.__file__).parent / "web"))
        self.secret_key = "only for tests"
        self.content, self.values, self.recording = "", {}, b""
        without_links = DictLoader({"navigation.html": "", "footer.html": ""})  # to routes that are not here
        self.jinja_loader = ChoiceLoader([without_links, self.jinja_loader])
        CSRFProtect(self)
        errors.init_app(self)
        self.jinja_env.globals["new_idempotency_key"] = new_key
        self.add_url_rule("/", "page", lambda: render_template_string(FRAME % self.content, **self.values))
        self.add_url_rule("/recording", "recording", self.send_recording, methods=["GET", "POST"])
        self.add_url_rule("/api/check/<key>", "check", self.check, methods=["POST"])
        self.add_url_rule("/echo", "echo", lambda: {"source": request.form["source"]}, methods=["POST"])
        self.after_request(self.add_policy)

    def show(self, content, **values):
        self.content, self.values = content, values

    def send_recording(self):
        return Response(self.recording, mimetype=replay.MEDIA_TYPE)

    @staticmethod
    def check(key):
        return answer_editor(mars.Rules.named(key))

    @staticmethod
    def add_policy(response):
        response.headers["Content-Security-Policy"] = "default-src 'self'"
        return response


@pytest.fixture
def site():
    site = WidgetSite()
    with serving(site) as site.url:
        yield site
