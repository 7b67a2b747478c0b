"""Markdown reports, as GitHub's own parser reads them."""
import re
import shutil
import subprocess
import unittest
from html.parser import HTMLParser

from harness import CliTest
from rigs import box, node, raised_arm, rig

NAMES = ["a|b <img src=x> [c](d) @all", "\\|x\\", "`a`` b`", "*a* __b__ ~~c~~ _d_", "#12 !3 GH-4 $x$ %5 :tada:",
         "www.example.com https://example.com me@example.com", "&amp; </details> <!-- x", "[^1] ![a][b]"]
OUR_TAGS = {"h2", "h3", "p", "ul", "li", "strong", "code", "table", "thead", "tbody", "tr", "th", "td", "details",
            "summary"}


class Page(HTMLParser):
    def __init__(self, markdown):
        super().__init__()
        self.tags, self.text, self.prose, self.in_code = [], "", "", False
        extensions = [word for name in ("table", "autolink", "strikethrough", "footnotes") for word in ("-e", name)]
        self.feed(subprocess.run(["cmark-gfm", "--unsafe", *extensions], input=markdown, capture_output=True,
                                 encoding="utf-8", check=True).stdout)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.in_code |= tag == "code"

    def handle_endtag(self, tag):
        self.in_code &= tag != "code"

    def handle_data(self, data):
        self.text += data
        self.prose += "" if self.in_code else data


@unittest.skipUnless(shutil.which("cmark-gfm"), "cmark-gfm is not installed")
class Markdown(CliTest):
    def page(self, *args, **options):
        return Page(self.riglint(*args, "--format", "markdown", **options).stdout)

    def test_a_finding_has_a_row_and_its_facts(self):
        self.write("arm.json", raised_arm())
        page = self.page("arm.json", status=1)
        self.assertIn("\nerror\nshear\nthe scale of body skews arm by 36.9°\narm.json:41, move, frames 1-9\n29.1%\n",
                      page.text)
        self.assertIn("fix: riglint fix arm.json --in-place", page.text)

    def test_names_stay_text_and_mention_nobody(self):
        for name in NAMES:
            file = re.sub(r"[/\\]", "", name) + ".json"
            self.write("old.json", raised_arm(1, clip=name, body=name))
            self.write(file, raised_arm(clip=name, body=name))
            for args in (["check", file], ["diff", "old.json", file], ["fix", file, "--dry-run"]):
                with self.subTest(args):
                    page = self.page(*args, "-v")
                    self.assertIn(f"the scale of {name} skews arm", page.text)
                    self.assertIn(file, page.text)
                    self.assertLessEqual(set(page.tags), OUR_TAGS)
                    self.assertEqual(page.tags.count("td"), page.tags.count("th"))
                    # What a forge finds in the text after the Markdown is read.
                    self.assertNotRegex(page.prose, r"[@#!$~]|GH-|%\d|:\w+:")

    def test_what_was_not_linted_comes_first(self):
        self.write("arm.json", raised_arm())
        self.write("torn.glb", "")
        self.assertRegex(self.page(".", status=2).text, r"(?s)1 file could not be linted.*not-linted.*torn.glb.*shear")
        self.assertIn("torn.glb", self.page("diff", "arm.json", "torn.glb", status=2).text)
        self.assertIn("torn.glb", self.page("fix", ".", "--dry-run", status=2).text)

    def test_a_run_that_found_no_rig_says_so(self):
        for args in (["."], ["fix", ".", "--dry-run"]):
            self.assertIn("no rig was found", self.page(*args, status=2).text)

    def test_a_long_report_fits_a_comment_and_keeps_the_worst(self):
        self.write("many.json", rig([bone for i in range(400) for bone in (
            node(f"b{i}", position=[9 * i, 5], scale=[1.1 + i / 100, 1], shape=box()),
            node(f"a{i}", f"b{i}", rotation=45, shape=box()))]))
        text = self.riglint("many.json", "--format", "markdown").stdout
        self.assertLess(len(text), 65536)
        self.assertIn(" b399 ", text)
        left_out = int(re.search(r"leaves out (\d+) more rows", text)[1])
        self.assertEqual(Page(text).tags.count("tr") - 1 + left_out, 400)
        self.assertEqual(self.page("many.json", "-v").tags.count("tr") - 1, 400)
