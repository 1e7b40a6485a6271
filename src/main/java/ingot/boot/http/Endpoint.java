package ingot.boot.http;

/**
 * Tells hosts where the daemon is and how to recognise it.
 *
 * @param pin the base64 SHA-256 of the TLS public key. Unlike a certificate, a pin works whatever a host's clock says
 */
record Endpoint(String address, int port, String pin) {
    String plainUrl(String path) {
        return "http://" + address + ":" + port + path;
    }

    String tlsServer() {
        return address + ":" + (port + 1);
    }
}
