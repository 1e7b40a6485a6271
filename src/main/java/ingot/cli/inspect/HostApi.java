package ingot.cli.inspect;

import ingot.cli.CommandError;
import ingot.cli.DaemonClient;
import java.net.http.WebSocket;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The arguments of a command that asks the daemon about one host. */
final class HostApi {
    static final String FOOTER = "%nThe variables INGOT_SERVER and INGOT_TOKEN_FILE can replace the flags.";

    @Parameters(paramLabel = "HOST", description = "A host's name, MAC or address, or its BMC's address.")
    private String host = "";

    @Mixin
    private DaemonOptions daemon = new DaemonOptions();

    <T> T get(String route, Class<T> type) {
        return daemon.client().get(path(route), type);
    }

    WebSocket connect(String route, WebSocket.Listener listener) {
        return daemon.client().connect(path(route), listener);
    }

    private String path(String route) {
        if (host.replace('.', ' ').isBlank()) throw CommandError.usage("HOST is a name, a MAC or an address.");
        return "hosts/" + DaemonClient.segment(host) + "/" + route;
    }
}
