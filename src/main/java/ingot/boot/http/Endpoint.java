package ingot.boot.http;

import ingot.boot.BootSettings;

/**
 * Tells hosts where the daemon is and how to recognise it.
 *
 * @param pin the base64 SHA-256 of the TLS public key. Unlike a certificate, a pin works whatever a host's clock says
 */
record Endpoint(String address, int port, String pin) {
    BootSettings.Advertised plain() {
        return new BootSettings.Advertised(address, port);
    }

    String plainUrl(String path) {
        return "http://" + address + ":" + port + path;
    }

    String tlsServer() {
        return address + ":" + (port + 1);
    }
}
