// Pan and zoom. The plain wheel and an upright swipe are left to the page, except in full screen.

const MIN_SCALE = 0.005;
const MAX_SCALE = 3;
const DRAG_THRESHOLD = 4;

class Camera {
  constructor(stage, world, onMove) {
    Object.assign(this, { stage, world, onMove, x: 0, y: 0, scale: 1, dragged: false });
    this.pointers = new Map();
    stage.onpointerdown = (event) => this.press(event);
    stage.onpointermove = (event) => this.drag(event);
    stage.onpointerup = stage.onpointercancel = (event) => this.pointers.delete(event.pointerId);
    stage.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    stage.addEventListener("touchmove", (event) => event.touches.length > 1 && event.preventDefault(), {
      passive: false,
    });
  }

  get width() {
    return this.stage.clientWidth;
  }

  get height() {
    return this.stage.clientHeight;
  }

  get margin() {
    return Math.min(18, this.width / 60);
  }

  moveTo({ x, y, scale }, { glide = false, byUser = false } = {}) {
    Object.assign(this, { x, y, scale });
    this.world.classList.toggle("gliding", glide);
    this.world.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
    this.onMove({ x, y, scale }, byUser);
  }

  panBy(dx, dy, how) {
    this.moveTo({ x: this.x + dx, y: this.y + dy, scale: this.scale }, how);
  }

  zoomBy(factor, how, [x, y] = [this.width / 2, this.height / 2]) {
    const scale = clamp(this.scale * factor, MIN_SCALE, MAX_SCALE);
    const ratio = scale / this.scale;
    this.moveTo({ x: x - (x - this.x) * ratio, y: y - (y - this.y) * ratio, scale }, how);
  }

  scaleToFit({ left, top, right, bottom }) {
    return Math.min((this.width - 2 * this.margin) / (right - left), (this.height - 2 * this.margin) / (bottom - top));
  }

  centre({ left, top, right, bottom }, scale, how) {
    this.moveTo(
      { x: (this.width - (left + right) * scale) / 2, y: (this.height - (top + bottom) * scale) / 2, scale },
      how,
    );
  }

  // Pans as little as it can to show a frame. A frame larger than the stage is made to cover it.
  bringIntoView({ left, top, right, bottom }, how) {
    const shift = (low, high, origin, room) => {
      const limits = [this.margin - (origin + low * this.scale), room - this.margin - (origin + high * this.scale)];
      return clamp(0, Math.min(...limits), Math.max(...limits));
    };
    this.panBy(shift(left, right, this.x, this.width), shift(top, bottom, this.y, this.height), how);
  }

  pointOf(event) {
    const corner = this.stage.getBoundingClientRect();
    return [event.clientX - corner.left, event.clientY - corner.top];
  }

  press(event) {
    if (event.button !== 0) return;
    if (event.isPrimary) this.pointers.clear();
    this.dragged = !event.isPrimary;
    this.pointers.set(event.pointerId, this.pointOf(event));
  }

  drag(event) {
    const before = this.pointers.get(event.pointerId);
    if (!before || !event.buttons) return;
    const now = this.pointOf(event);
    const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
    if (!this.dragged && distance(before, now) < DRAG_THRESHOLD) return;
    // Capturing any sooner would take the click away from the card under the pointer.
    this.stage.setPointerCapture(event.pointerId);
    this.dragged = true;
    this.pointers.set(event.pointerId, now);
    const other = [...this.pointers.values()].find((point) => point !== now);
    if (other) {
      const between = [(before[0] + other[0]) / 2, (before[1] + other[1]) / 2];
      this.zoomBy(distance(now, other) / Math.max(1, distance(before, other)), { byUser: true }, between);
    }
    this.panBy((now[0] - before[0]) / this.pointers.size, (now[1] - before[1]) / this.pointers.size, { byUser: true });
  }

  wheel(event) {
    const sideways = Math.abs(event.deltaX) > Math.abs(event.deltaY);
    if (!sideways && !event.ctrlKey && !event.metaKey && !this.stage.closest(":fullscreen")) return;
    event.preventDefault();
    if (sideways) this.panBy(-event.deltaX, -event.deltaY, { byUser: true });
    else this.zoomBy(Math.exp(-clamp(event.deltaY, -25, 25) / 120), { byUser: true }, this.pointOf(event));
  }
}
