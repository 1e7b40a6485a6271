package ingot.e2e;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.e2e.harness.InProcess;
import ingot.e2e.harness.Site;
import ingot.fleet.BmcAddress.Protocol;
import ingot.simulator.RackPlan;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Checks that a daemon stops serving boot files when another daemon has taken its fleet over. */
class ReplacedDaemonTest extends Site {
    @Test
    void itAnswersNoHostUntilItHasClaimedAgain() throws IOException {
        build(RackPlan.of(1).withProtocols(Protocol.IPMI));
        pushFleet();
        InProcess first = start();
        awaitStatus("the first epoch", status -> status.epoch() == 1);
        Path firstData = flags.dataDir;

        first.close();
        forge.down = true;
        first = restart();
        assertEquals(200, askForScript(), "an owner serves while Git is down");

        forge.down = false;
        int firstPort = flags.bootPort();
        flags.dataDir = dir.resolve("second");
        flags.takeNewPorts();
        InProcess second = start();
        await("the first to fall silent", () -> askForScript(firstPort) == 503);
        first.close();
        second.close();

        flags.dataDir = firstData;
        flags.claim = true;
        forge.down = true;
        restart();
        assertEquals(503, askForScript());

        forge.down = false;
        await("its claim", () -> askForScript() == 200);
    }

    private InProcess restart() {
        flags.takeNewPorts();
        InProcess daemon = start();
        await("a failed fetch", () -> daemon.view().obstacle() != null);
        return daemon;
    }

    private int askForScript() {
        return askForScript(flags.bootPort());
    }

    private static int askForScript(int port) {
        try {
            var call = (HttpURLConnection) URI.create("http://127.0.0.1:" + port + "/boot.ipxe")
                    .toURL()
                    .openConnection(Proxy.NO_PROXY);
            try {
                return call.getResponseCode();
            } finally {
                call.disconnect();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
