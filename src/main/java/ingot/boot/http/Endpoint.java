package ingot.boot.http;

/**
 * How hosts find and recognise the daemon.
 *
 * @param pin the base64 SHA-256 of the TLS key, which works whatever a host's clock says
 */
record Endpoint(String address, int port, String pin) {
    String plainUrl(String path) {
        return "http://" + address + ":" + port + path;
    }

    String tlsServer() {
        return address + ":" + (port + 1);
    }
}
