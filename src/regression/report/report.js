"use strict";

// Undoes `packed` of html.cpp.
async function unpack(base64) {
  const deflated = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const stream = new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  for (let i = 1; i < bytes.length; ++i) bytes[i] += bytes[i - 1];
  return bytes;
}

// The planes of red, green and blue, as logarithmic codes.
async function unpackColors(base64) {
  const bytes = await unpack(base64);
  const count = bytes.length / 2;
  return Uint16Array.from({ length: count }, (_, i) => (bytes[i] << 8) | bytes[count + i]);
}

const radiance = (code) => (code === 0 ? 0 : 2 ** (code / 1024 - 32));
const toSrgb = (v) => (v <= 0.0031308 ? 12.92 * v : 1.055 * v ** (1 / 2.4) - 0.055);
const clamp = (x, low, high) => Math.min(Math.max(x, low), high);

// A canvas of the image's own size. `shade(pixel, channel)` gives a byte.
function paint(width, height, shade) {
  const pixels = new ImageData(width, height);
  for (let i = 0; i < 4 * width * height; ++i) pixels.data[i] = i % 4 === 3 ? 255 : shade(i >> 2, i % 4);
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d").putImageData(pixels, 0, 0);
  return canvas;
}

class Viewer {
  constructor(root) {
    root.append(document.getElementById("viewer").content.cloneNode(true));
    this.root = root;
    this.width = Number(root.dataset.width);
    this.height = Number(root.dataset.height);
    this.findings = JSON.parse(root.dataset.findings ?? "[]");
    this.center = [this.width / 2, this.height / 2];
    for (const name of ["wipe", "exposure", "zoom", "outline", "pictures", "heat", "readout", "legend", "ramp"]) {
      this[name] = root.querySelector("." + name);
    }
  }

  async load() {
    const data = this.root.dataset;
    this.codes = [await unpackColors(data.render)];
    if (data.reference) {
      this.codes.unshift(await unpackColors(data.reference));
      await this.loadHeat(data);
    } else {
      this.root.classList.add("alone");
      const caption = this.root.querySelector("figcaption");
      this.readout.textContent = "Drag to pan. Ctrl and the wheel zoom.";
      caption.textContent = `${data.caption ?? "Render"}, ${this.width} \u00d7 ${this.height}`;
    }
    this.expose();
    this.root.addEventListener("input", (event) => (event.target === this.exposure ? this.expose() : this.draw()));
    for (const canvas of [this.pictures, this.heat]) {
      canvas.style.aspectRatio = `${this.width} / ${this.height}`;
      this.listen(canvas);
    }
    new ResizeObserver(() => this.draw()).observe(this.pictures);
    this.draw();
    this.root.classList.add("ready");
  }

  async loadHeat(data) {
    const [heat, palette] = [await unpack(data.heat), await unpack(document.body.dataset.palette)];
    this.heatImage = paint(this.width, this.height, (pixel, channel) => palette[3 * heat[pixel] + channel]);
    const stops = [0, 64, 128, 191, 255].map((i) => `rgb(${palette.slice(3 * i, 3 * i + 3)})`);
    this.ramp.style.background = `linear-gradient(to right, ${stops})`;
    this.legend.textContent = data.legend;
  }

  expose() {
    const stops = this.exposure.valueAsNumber;
    const shown = Uint8ClampedArray.from({ length: 65536 }, (_, code) => 255 * toSrgb(radiance(code) * 2 ** stops));
    const count = this.width * this.height;
    this.images = this.codes.map((codes) =>
      paint(this.width, this.height, (pixel, channel) => shown[codes[channel * count + pixel]]),
    );
    this.exposure.nextElementSibling.value = (stops > 0 ? "+" : "") + stops.toFixed(1);
    this.draw();
  }

  // CSS pixels to a pixel of the image.
  get scale() {
    const fit = Math.min(this.pictures.clientWidth / this.width, this.pictures.clientHeight / this.height);
    return fit * 2 ** this.zoom.valueAsNumber;
  }

  draw() {
    if (this.scale === 0) return;
    const reach = [this.pictures.clientWidth, this.pictures.clientHeight].map((side) => side / 2 / this.scale);
    this.center = [this.width, this.height].map((side, axis) => {
      const margin = Math.min(reach[axis], side / 2);
      return clamp(this.center[axis], margin, side - margin);
    });
    this.zoom.nextElementSibling.value = `${this.scale.toFixed(1)}\u00d7`;
    const context = this.show(this.pictures, this.images[0]);
    if (!this.heatImage) return;
    const line = this.center[0] + reach[0] * (this.wipe.valueAsNumber / 50 - 1);
    context.beginPath();
    context.rect(line, 0, Math.max(this.width - line, 0), this.height);
    context.clip();
    context.drawImage(this.images[1], 0, 0);
    context.fillStyle = "white";
    context.fillRect(line, 0, 1.5 / this.scale, this.height);

    const heat = this.show(this.heat, this.heatImage);
    heat.strokeStyle = "#5fe3ff";
    heat.lineWidth = 2 / this.scale;
    if (this.outline.checked) for (const box of this.findings) heat.strokeRect(...box);
  }

  // Draws the image, and gives a context in its coordinates.
  show(canvas, image) {
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const context = canvas.getContext("2d");
    context.imageSmoothingEnabled = this.scale < 1;
    context.translate(canvas.width / 2, canvas.height / 2);
    context.scale(this.scale * devicePixelRatio, this.scale * devicePixelRatio);
    context.translate(-this.center[0], -this.center[1]);
    context.drawImage(image, 0, 0);
    return context;
  }

  pointUnder(event) {
    const offset = [event.offsetX - event.target.clientWidth / 2, event.offsetY - event.target.clientHeight / 2];
    return offset.map((distance, axis) => this.center[axis] + distance / this.scale);
  }

  // Pans until `point` lies under the pointer.
  hold(point, event) {
    const now = this.pointUnder(event);
    this.center = this.center.map((value, axis) => value + point[axis] - now[axis]);
  }

  listen(canvas) {
    const nearLine = (event) =>
      canvas === this.pictures && Math.abs(event.offsetX - (canvas.clientWidth * this.wipe.value) / 100) < 12;
    let grabbed = null;
    canvas.addEventListener("pointerdown", (event) => {
      grabbed = nearLine(event) || this.zoom.valueAsNumber === 0 ? "line" : this.pointUnder(event);
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("lostpointercapture", () => (grabbed = null));
    canvas.addEventListener("pointermove", (event) => {
      canvas.style.cursor = nearLine(event) ? "ew-resize" : "";
      if (grabbed === "line") this.wipe.value = (100 * event.offsetX) / canvas.clientWidth;
      else if (grabbed) this.hold(grabbed, event);
      if (grabbed) this.draw();
      this.readPixel(...this.pointUnder(event).map(Math.floor));
    });
    canvas.addEventListener("wheel", (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      const point = this.pointUnder(event);
      this.zoom.valueAsNumber -= Math.sign(event.deltaY) / 4;
      this.hold(point, event);
      this.draw();
    });
  }

  readPixel(x, y) {
    if (x < 0 || y < 0 || x >= this.width || y >= this.height) return;
    const colors = this.codes.map((codes) =>
      [0, 1, 2].map((channel) => radiance(codes[(channel * this.height + y) * this.width + x]).toPrecision(3)).join(" "),
    );
    this.readout.textContent = `(${x}, ${y}): ${colors.join(" \u2192 ")}`;
  }
}

// Pictures that could not be compared, as when their sizes differ, get a viewer each.
for (const root of document.querySelectorAll(".viewer[data-reference-width]")) {
  const { reference, referenceWidth: width, referenceHeight: height } = root.dataset;
  const [pair, first] = ["pair", "viewer"].map((className) => Object.assign(document.createElement("div"), { className }));
  Object.assign(first.dataset, { render: reference, width, height, caption: "Reference" });
  delete root.dataset.reference;
  root.replaceWith(pair);
  pair.append(first, root);
}

// A test's pictures are unpacked when it is first opened.
for (const root of document.querySelectorAll(".viewer")) {
  const test = root.closest("details");
  const start = () => test.open && !root.hasChildNodes() && new Viewer(root).load();
  test.addEventListener("toggle", start);
  start();
}
