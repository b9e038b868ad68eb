// Takes the WebSocket's place, so that a test can tell the panel what no quick run would.
window.WebSocket = class {
    static OPEN = 1;
    readyState = 1;

    constructor() {
        window.server = this;
        setTimeout(() => this.onopen());
    }

    send() {}

    close() {}

    async tell(...messages) {
        for (const message of messages) this.onmessage({ data: JSON.stringify(message) });
        await new Promise(requestAnimationFrame);
    }
};
