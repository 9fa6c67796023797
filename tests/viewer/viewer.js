import { with_tab } from "./browser.js";

export function with_viewer(file, use) {
  return with_tab(file, async (tab) => {
    await tab.waitForSelector("body:not([aria-busy])");
    await use(new Viewer(tab));
  });
}

/** Reads a time such as `3.20 ms` as nanoseconds. */
export function parse_time(text) {
  const [, number, unit] = /([\d.]+) (ns|µs|ms|s)/.exec(text);
  return number * { ns: 1, µs: 1e3, ms: 1e6, s: 1e9 }[unit];
}

/** Works the page by mouse and keys, and sees only its elements and pixels. */
class Viewer {
  constructor(tab) {
    this.tab = tab;
  }

  /** Waits until what has been done is drawn. */
  settle() {
    const two_frames = (resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve));
    return this.tab.evaluate(`new Promise(${two_frames})`);
  }

  async texts(selector) {
    await this.settle();
    return this.tab.locator(selector).allTextContents();
  }

  async text(selector) {
    return (await this.texts(selector)).join("\n");
  }

  /** The times at the timeline's ends. */
  async view() {
    await this.settle();
    return this.tab.$eval("#slider", ({ min, max }) => ({ from: Number(min), to: Number(max) }));
  }

  async slide_to(time) {
    await this.tab.fill("#slider", String(Math.round(time)));
    await this.settle();
  }

  async search(query) {
    await this.tab.fill("#search", query);
    return this.text("#matches");
  }

  async x_of(time) {
    const { from, to } = await this.view();
    const { x, width } = await this.tab.locator("#timeline").boundingBox();
    return x + (width * (time - from)) / (to - from);
  }

  /** Where a firing's bar must be, going by its times and the names of the rows. */
  async bar_of({ rank, thread, start, end }) {
    const rows = await this.texts("#row-names span");
    const row = rows.indexOf(thread, rows.indexOf(`rank ${rank}`));
    const { y, height } = await this.tab.locator("#row-names div").nth(row).boundingBox();
    const [left, right] = [await this.x_of(start), await this.x_of(end)];
    return { left, right, top: y, x: (left + right) / 2, y: y + height / 2 };
  }

  /** Turns the wheel over a firing until it is wide, and returns its bar. */
  async zoom_to(firing) {
    await this.tab.click("#fit");
    let bar = await this.bar_of(firing);
    while (bar.right - bar.left < 20) {
      await this.tab.mouse.move(bar.x, bar.y);
      await this.tab.mouse.wheel(0, -300);
      bar = await this.bar_of(firing);
    }
    return bar;
  }

  async click_firing(firing) {
    const { x, y } = await this.zoom_to(firing);
    await this.tab.mouse.click(x, y);
  }

  async drag(from_x, to_x) {
    const { y } = await this.tab.locator("#timeline").boundingBox();
    await this.tab.mouse.move(from_x, y + 30);
    await this.tab.mouse.down();
    await this.tab.mouse.move(to_x, y + 30, { steps: 4 });
    await this.tab.mouse.up();
  }

  /** The brightest channel of each pixel in a line of a canvas, given in the window's pixels. */
  async brightness(selector, { left, right, y }) {
    await this.settle();
    const read = (canvas, line) => {
      const box = canvas.getBoundingClientRect();
      // A copy spares the page's own canvas from being read, which Chromium warns of.
      const pen = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
      pen.drawImage(canvas, 0, 0);
      return [...pen.getImageData(line.left - box.x, line.y - box.y, line.width, 1).data];
    };
    const bytes = await this.tab.$eval(selector, read, { left, y, width: right - left });
    const channels_of = (pixel) => bytes.slice(4 * pixel, 4 * pixel + 3);
    return Array.from({ length: bytes.length / 4 }, (_, pixel) => Math.max(...channels_of(pixel)));
  }

  /** Whether most of a firing's bar is bright, just above its text. */
  async is_lit(firing) {
    const bar = await this.zoom_to(firing);
    const pixels = await this.brightness("#timeline", { ...bar, y: bar.top + 4 });
    return pixels.filter((pixel) => pixel > 160).length > pixels.length / 2;
  }

  /** How many rectangles the page fills to draw the timeline and its charts once more. */
  async rectangles_in_frame() {
    await this.tab.evaluate(() => {
      const { fillRect } = CanvasRenderingContext2D.prototype;
      window.rectangles = 0;
      CanvasRenderingContext2D.prototype.fillRect = function (...sides) {
        window.rectangles++;
        fillRect.apply(this, sides);
      };
    });
    await this.tab.click("#fit");
    await this.settle();
    return this.tab.evaluate(() => window.rectangles);
  }

  /** The facts in the inspector, by name. */
  async facts() {
    const names = await this.texts("#inspector dt");
    const values = await this.texts("#inspector dd");
    const [node, tag] = await this.texts("#inspector h3, #inspector .tag");
    return { node, tag, ...Object.fromEntries(names.map((name, row) => [name, values[row]])) };
  }

  node_box(name) {
    return this.tab.locator(`.node:has(.caption:text-is("${name}")) rect`).boundingBox();
  }

  /** The centre and colour of each token of some kind in the graph. */
  async tokens(kind) {
    await this.settle();
    return this.tab.$$eval(`#tokens ${kind}`, (dots) =>
      dots.map((dot) => {
        const { x, width } = dot.getBoundingClientRect();
        return { x: x + width / 2, colour: getComputedStyle(dot).color };
      }),
    );
  }
}
