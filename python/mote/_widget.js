// Connects mote's view to the widget of _live_output.py, which puts assets/remote/view.js in front of this file.
/* global MoteView */

function render({ model, el }) {
  const copy = Math.random(); // tells this copy of the widget from others
  const [width, height] = model.get("size");
  const box = el.appendChild(document.createElement("div"));
  box.className = "mote-view";
  box.style.cssText = `max-width:${width}px;height:min(${height}px,75vh);resize:vertical;overflow:hidden`;
  // JupyterLab must leave plain keys to mote, but keeps those with Ctrl, such as the one that saves.
  const shareKeys = (event) => box.toggleAttribute("data-lm-suppress-shortcuts", !event.ctrlKey && !event.metaKey);
  shareKeys({});
  box.addEventListener("keydown", shareKeys, true);
  box.addEventListener("keyup", shareKeys, true);
  const style = box.appendChild(document.createElement("style"));
  style.textContent = `.${model.get("picture_class")} { display: none; }`;

  const view = new MoteView(box, { send: (message) => model.send({ copy, message }) });
  const open = () => {
    model.send({ copy });
    view.start();
  };
  const remove = () => {
    model.off("msg:custom", receive);
    view.remove();
    box.remove();
  };
  function receive(content, buffers) {
    if (!("live_copy" in content)) {
      view.receive(new Uint8Array(buffers[0].buffer, buffers[0].byteOffset, buffers[0].byteLength));
    } else if (content.live_copy !== copy) {
      view.stop("This view is live in another place. Click to bring it here.");
    } else if (!view.isStarted) {
      view.start();
    }
  }
  model.on("msg:custom", receive);
  model.on("comm_live_update", () => {
    view.stop(""); // the kernel has gone, so nothing more may be sent
    remove();
  });
  box.addEventListener("pointerdown", () => view.isStarted || open());
  open();
  return remove;
}

export default { render };
