// Shows mote's window in an element of a page, and sends the user's input back. The web page and the notebook's
// widget both use it. app/remote/update.hpp describes what it receives, and app/remote/message.hpp what it sends.
"use strict";
/* exported MoteView */

// These limits are those of app/remote/limits.hpp.
const LEAST_SIDE = 64;
const MOST_SIDE = 4096;
const MOST_MESSAGE_BYTES = 65536;

const EDITING_KEYS = /^(Escape|Enter|Tab|Backspace|Insert|Delete|Arrow.*|Page.*|Home|End)$/;

function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

function addElement(parent, tag, style) {
  const element = parent.appendChild(document.createElement(tag));
  element.style.cssText = style;
  return element;
}

// Returns the name by which mote knows a key. Letters follow the user's layout, and digits their place.
function keyName(event) {
  if (/^[a-z0-9]$/i.test(event.key)) return event.key.toUpperCase();
  const place = /^(?:Key|Digit)(.)$/.exec(event.code);
  return place ? place[1] : event.key;
}

function modifiersOf(event) {
  const isAltGraph = event.getModifierState("AltGraph"); // Windows reports it as Ctrl and Alt
  return {
    control: (event.ctrlKey || event.metaKey) && !isAltGraph,
    shift: event.shiftKey,
    alt: event.altKey && !isAltGraph,
  };
}

class MoteView {
  // `link.send` takes a message to mote. `link.onHeader` is given the header of each update, and `link.onSilence`
  // is called if mote has long stopped answering. With `link.hasWholePage`, the view takes the keys and the wheel
  // before it is clicked.
  constructor(parent, link) {
    this.link = link;
    this.root = addElement(parent, "div", "position:relative;height:100%;overflow:hidden;background:#05060a");
    this.canvas = addElement(this.root, "canvas", "display:block;width:100%;height:100%;object-fit:contain;touch-action:none");
    this.context = this.canvas.getContext("2d", { alpha: false });
    // An unseen text field has the focus, since only such a field gets composed characters and pasted text.
    this.keyboard = addElement(this.root, "textarea", "position:absolute;top:0;width:1px;opacity:0;pointer-events:none");
    this.keyboard.setAttribute("aria-label", "mote's window");
    this.notice = addElement(this.root, "div", `position:absolute;top:12px;left:50%;transform:translateX(-50%);
      padding:8px 16px;border-radius:8px;background:#ffc46b;color:#1a1408;font:14px system-ui,sans-serif`);
    this.notice.setAttribute("role", "status");
    this.say("Connecting to mote…");

    this.isStarted = false;
    this.hasControl = false;
    this.isInView = true;
    this.drawing = Promise.resolve();
    this.starts = 0;
    this.marks = 0;
    this.followSize();
    this.followPointer();
    this.followKeyboard();
    if (link.hasWholePage) this.keyboard.focus();
  }

  // Call this whenever the link has been opened.
  start() {
    this.isStarted = true;
    this.starts += 1;
    this.sendSize();
  }

  // Call this when the link has been closed. The last picture stays.
  stop(reason) {
    this.isStarted = this.hasControl = false;
    this.cancelCheck();
    this.say(reason);
  }

  remove() {
    this.send({ type: "size", hidden: true });
    this.stop("");
    this.removers.forEach((remove) => remove());
    this.root.remove();
  }

  say(text) {
    this.notice.textContent = text;
    this.notice.hidden = !text;
  }

  // Updates

  receive(bytes) {
    if (!this.isStarted) return;
    let offset = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
    const header = JSON.parse(new TextDecoder().decode(bytes.subarray(4, offset)));
    const images = header.patches.map((patch) => {
      offset += patch.bytes;
      const blob = new Blob([bytes.subarray(offset - patch.bytes, offset)], { type: patch.type });
      return createImageBitmap(blob, { colorSpaceConversion: "none" });
    });
    this.cancelCheck();
    this.say("");
    this.obey(header);
    if (images.length > 0) this.checkSoon();
    // All patches are decoded at once, but each update must be drawn after the one before it.
    const starts = this.starts;
    this.drawing = this.drawing
      .then(() => Promise.all(images))
      .then((decoded) => this.draw(header, decoded))
      .catch((error) => this.say(`A picture could not be drawn: ${error}`))
      .then(() => starts === this.starts && "number" in header && this.send({ type: "shown", number: header.number }));
  }

  draw(header, images) {
    if (header.size && (header.size[0] !== this.canvas.width || header.size[1] !== this.canvas.height)) {
      [this.canvas.width, this.canvas.height] = header.size;
    }
    header.patches.forEach((patch, index) => {
      this.context.drawImage(images[index], patch.x, patch.y, patch.width, patch.height);
      images[index].close();
    });
  }

  obey(header) {
    const ignore = () => {}; // the browser may refuse, and then nothing more can be done
    if ("controls" in header) this.hasControl = header.controls;
    if ("text_cursor" in header) this.canvas.style.cursor = header.text_cursor ? "text" : "";
    if ("copy" in header && navigator.clipboard) navigator.clipboard.writeText(header.copy).catch(ignore);
    if (header.fullscreen === true) this.root.requestFullscreen().catch(ignore);
    if (header.fullscreen === false && document.fullscreenElement) document.exitFullscreen().catch(ignore);
    if ("refusal" in header) this.stop(header.refusal);
    if (this.link.onHeader) this.link.onHeader(header);
  }

  // Asks mote for a sign of life, unless one comes anyway. A link can hang without closing. This is done only
  // after input or a picture, so that an idle view sends nothing.
  checkSoon() {
    if (this.timers || !this.isStarted) return;
    const ask = () => this.send({ type: "mark", number: (this.marks += 1) });
    const warn = () => this.say("mote does not answer. It is busy, or the link is cut off.");
    const giveUp = () => this.link.onSilence && this.link.onSilence();
    this.timers = [setTimeout(ask, 1000), setTimeout(warn, 5000), setTimeout(giveUp, 20000)];
  }

  cancelCheck() {
    (this.timers || []).forEach((timer) => clearTimeout(timer));
    this.timers = null;
  }

  // Input

  send(message) {
    if (this.isStarted) this.link.send(message);
  }

  sendInput(message) {
    if (!this.hasControl) return;
    this.send(message);
    this.checkSoon();
  }

  sendSize() {
    const { width, height } = this.root.getBoundingClientRect();
    if (document.hidden || !this.isInView || width === 0 || height === 0) {
      this.cancelCheck();
      this.send({ type: "size", hidden: true });
      return;
    }
    const density = clamp(Math.min(devicePixelRatio, MOST_SIDE / width, MOST_SIDE / height), 0.125, 4);
    const pixels = (length) => clamp(Math.round(length * density), LEAST_SIDE, MOST_SIDE);
    const fullscreen = document.fullscreenElement === this.root;
    this.send({ type: "size", width: pixels(width), height: pixels(height), density, fullscreen });
  }

  followSize() {
    let timer = null;
    const sendSoon = () => {
      clearTimeout(timer);
      timer = setTimeout(() => this.sendSize(), 100);
    };
    const followDensity = () => {
      matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", followDensity, { once: true });
      sendSoon();
    };
    followDensity();
    const observers = [
      new ResizeObserver(sendSoon),
      new IntersectionObserver((entries) => {
        this.isInView = entries[entries.length - 1].isIntersecting;
        sendSoon();
      }),
    ];
    observers.forEach((observer) => observer.observe(this.root));
    this.root.addEventListener("fullscreenchange", sendSoon);
    const sendNow = () => this.sendSize(); // a page that is being closed runs no more timers
    document.addEventListener("visibilitychange", sendNow);
    this.removers = [
      () => observers.forEach((observer) => observer.disconnect()),
      () => document.removeEventListener("visibilitychange", sendNow),
    ];
  }

  // Sends the pointer's position as a fraction of the picture, which may not fill the canvas.
  sendPointer(event, left) {
    const box = this.canvas.getBoundingClientRect();
    const scale = Math.min(box.width / this.canvas.width, box.height / this.canvas.height);
    const fraction = (offset, room, pixels) => clamp(0.5 + (offset - room / 2) / (pixels * scale) || 0, -100, 100);
    const x = fraction(event.clientX - box.left, box.width, this.canvas.width);
    const y = fraction(event.clientY - box.top, box.height, this.canvas.height);
    this.sendInput({ type: "pointer", x, y, left });
  }

  followPointer() {
    const on = (type, listener) => this.canvas.addEventListener(type, listener, { passive: false });
    let held = 0; // a bit for each button, in the order in which mote numbers them
    const follow = (event) => {
      this.sendPointer(event, false);
      for (const button of [0, 1, 2].filter((each) => (held ^ event.buttons) & (1 << each))) {
        this.sendInput({ type: "button", button, down: Boolean(event.buttons & (1 << button)) });
      }
      held = event.buttons;
    };
    on("pointerdown", (event) => {
      event.preventDefault();
      this.keyboard.focus({ preventScroll: true });
      this.canvas.setPointerCapture(event.pointerId);
      // Shift or Ctrl may have gone down before the view had the keyboard.
      this.sendInput({ type: "key", key: "", ...modifiersOf(event) });
      follow(event);
    });
    // A drag that began elsewhere on the page is not for mote.
    on("pointermove", (event) => (held || !event.buttons) && follow(event));
    on("pointerup", follow);
    on("pointercancel", follow);
    on("pointerleave", (event) => this.sendPointer(event, true));
    on("wheel", (event) => {
      if (!this.link.hasWholePage && !this.keyboard.matches(":focus")) return;
      event.preventDefault();
      const notches = (delta) => clamp(-delta / [100, 3, 1][event.deltaMode], -100, 100); // pixels, lines or pages
      this.sendInput({ type: "wheel", x: notches(event.deltaX), y: notches(event.deltaY) });
    });
    for (const type of ["mousedown", "contextmenu", "dragover", "drop"]) {
      on(type, (event) => {
        event.preventDefault();
        event.stopPropagation();
        if (type === "drop") this.say("mote opens the files of the machine that it runs on, and takes none from here.");
      });
    }
  }

  followKeyboard() {
    const on = (type, listener) => this.keyboard.addEventListener(type, listener);
    const held = new Map(); // the name of each key that is down, by its place
    const sendKey = (event, key, down) => {
      const keypad = event.code.startsWith("Numpad");
      this.sendInput({ type: "key", key, down, repeat: event.repeat, keypad, ...modifiersOf(event) });
    };
    const releaseAll = () => {
      held.clear();
      this.sendInput({ type: "release" });
    };
    on("keydown", (event) => {
      const key = keyName(event);
      const { control, shift, alt } = modifiersOf(event);
      const edits = EDITING_KEYS.test(key) || (control && /^[ACXYZ]$/.test(key));
      // The browser keeps its other shortcuts. Among them is pasting, which then arrives with its text.
      const isForBrowser = (key.length === 1 && (control || alt) && !edits) || (shift && key === "Insert");
      if (event.isComposing || isForBrowser) return;
      event.stopPropagation();
      if (edits) event.preventDefault();
      held.set(event.code, key);
      sendKey(event, key, true);
    });
    on("keyup", (event) => {
      sendKey(event, held.get(event.code) || "", false);
      held.delete(event.code);
      if (event.key === "Meta") releaseAll(); // macOS reports no other key's release while Command is down
    });
    on("blur", releaseAll);

    const sendTyped = (event) => {
      if (event.isComposing) return;
      const characters = Array.from(this.keyboard.value, (letter) => letter.codePointAt(0));
      for (const character of characters.filter((each) => each >= 0x20)) this.sendInput({ type: "text", character });
      this.keyboard.value = "";
    };
    on("input", sendTyped);
    on("compositionend", sendTyped);
    on("paste", (event) => {
      event.preventDefault();
      const message = { type: "paste", text: event.clipboardData.getData("text") };
      if (new Blob([JSON.stringify(message)]).size <= MOST_MESSAGE_BYTES) {
        this.sendInput(message);
      } else {
        this.say("That is too much text to paste. The limit is 64 KiB.");
      }
    });
  }
}
