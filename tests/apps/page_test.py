"""The page in headless Chromium. It needs `chromium` and Python's playwright, or is skipped."""

import shutil
import unittest

from pictures import AWKWARD, BIG_ID, Plotting, day
from program import run, scattered

try:
    from playwright.sync_api import sync_playwright
except ImportError:
    sync_playwright = None

CHROMIUM = shutil.which("chromium")
NEXT_FRAME = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
PAINTED = """(canvas) => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height)
                              .data.filter((byte) => byte > 0).length"""


@unittest.skipUnless(sync_playwright and CHROMIUM, "needs playwright and chromium")
class Page(Plotting):
    @classmethod
    def setUpClass(cls):
        playwright = sync_playwright().start()
        cls.addClassCleanup(playwright.stop)
        cls.browser = playwright.chromium.launch(executable_path=CHROMIUM)
        cls.addClassCleanup(cls.browser.close)

    def open(self, path):
        """The test fails if the page logs an error or asks for anything but itself."""
        self.page = self.browser.new_page(offline=True)
        self.addCleanup(self.page.close)
        noise = []
        for event in "pageerror", "console", "request":
            self.page.on(event, lambda what: noise.append(getattr(what, "url", what)))
        self.addCleanup(lambda: self.assertEqual(noise, [path.as_uri()]))
        self.page.goto(path.as_uri())
        self.page.evaluate(NEXT_FRAME)

    def is_painted(self, canvas):
        self.page.evaluate(NEXT_FRAME)
        return self.page.locator(canvas).evaluate(PAINTED) > 500

    def position(self, task):
        box = self.page.locator("#map canvas").bounding_box()
        x, y = self.page.evaluate(f"map.place(plan.routes[0].tasks[{task}].at)")
        return complex(box["x"] + x, box["y"] + y)

    def point_at(self, position):
        self.page.mouse.move(position.real, position.imag)

    def test_descriptions_stay_text(self):
        self.open(self.plot("a.html"))
        self.point_at(self.position(0))
        self.assertIn(f"job 1: {AWKWARD}", self.page.text_content("#tip"))
        self.assertEqual(self.page.text_content("#unassigned span"), f"job {BIG_ID}: {AWKWARD}")
        self.assertIn("skill", self.page.text_content("#unassigned small"))
        self.assertIn(AWKWARD, self.page.text_content("#vehicles button"))
        self.assertEqual(self.page.evaluate("[window.ran, document.images.length]"), [None, 0])

    def test_drag_pans_and_the_wheel_zooms_about_the_pointer(self):
        self.open(self.plot("a.html"))
        first, second = self.position(0), self.position(1)
        self.point_at(first)
        self.page.mouse.down()
        self.point_at(first + 40 + 30j)
        self.page.mouse.up()
        self.assertAlmostEqual(self.position(1), second + 40 + 30j, delta=1)
        self.page.mouse.wheel(0, -200)
        self.page.evaluate(NEXT_FRAME)
        self.assertAlmostEqual(self.position(0), first + 40 + 30j, delta=2)
        self.assertGreater(abs(self.position(1) - self.position(0)), 1.5 * abs(second - first))
        self.page.click("#fit")
        self.assertAlmostEqual(self.position(0), first, delta=1)

    def test_picking_a_vehicle_shows_its_steps_and_loads(self):
        self.open(self.plot("a.html"))
        self.assertTrue(self.is_painted("#map canvas") and self.is_painted("#timeline canvas"))
        self.assertFalse(self.page.is_visible("#loads"))
        self.page.mouse.click(self.position(1).real, self.position(1).imag)
        self.assertEqual(self.page.get_attribute("#vehicles button", "aria-pressed"), "true")
        self.assertTrue(self.is_painted("#loads"))
        for row, words in (2, "break 7"), (3, "Waits 0:00:50\nLeaves 0:13:40\nWindow 0:13:20"):
            self.page.hover("#timeline canvas", position={"x": 50, "y": 31 + 18 * row})
            self.assertIn(words, self.page.text_content("#tip"))
        self.page.keyboard.press("Escape")
        self.assertFalse(self.page.is_visible("#loads"))

    def test_convergence_and_a_layout_from_the_matrix(self):
        page = self.folder / "a.html"
        run("solve", "-", "--iterations", 3000, "-o", page, given=scattered(50), check=True)
        self.open(page)
        self.assertTrue(self.is_painted("#convergence canvas") and self.page.is_visible("#note"))

    def test_an_empty_plan(self):
        self.open(self.plot("a.html", day(), route=()))
        self.assertEqual(self.page.text_content("#unassigned summary"), "Unassigned (3)")

    def test_inside_a_notebook(self):
        self.open(
            self.file("cell.html", "<meta charset=utf-8>" + self.plot("a.notebook").read_text())
        )
        frame = self.page.frame_locator("iframe")
        self.assertIn(AWKWARD, frame.locator("#vehicles button").text_content())


if __name__ == "__main__":
    unittest.main()
