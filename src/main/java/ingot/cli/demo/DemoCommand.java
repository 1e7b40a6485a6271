package ingot.cli.demo;

import ingot.cli.BaseCommand;
import ingot.cli.CommandError;
import ingot.daemon.Daemon;
import ingot.daemon.DaemonSettings;
import ingot.daemon.Telemetry;
import java.io.IOException;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code ingot demo} runs the real daemon against a simulated rack, and deletes everything afterwards. */
@Command(name = "demo", description = "Provision a simulated rack on loopback, from a temporary repository.")
public final class DemoCommand extends BaseCommand {
    /**
     * The demo's log levels, by category. The stage lines show the progress, so the log keeps only ingot's own faults.
     * On a busy computer every Vert.x instance warns of blocked threads, each time with a long stack trace. That is
     * worth knowing of a real daemon, but not of a demo.
     */
    static final Map<String, String> LOG_LEVELS =
            Map.of("ingot", "WARN", "io.vertx.core.impl.BlockedThreadChecker", "OFF");

    @Option(names = "--exit", description = "Stop once the rack has settled, with status 0.")
    private boolean exit;

    @Option(
            names = "--listen",
            paramLabel = "ADDRESS:PORT",
            description = "Where to serve metrics, health checks and the API (default: a free port on loopback).")
    private DaemonSettings.Address listen = new DaemonSettings.Address(DemoSite.LOOPBACK, 0);

    @Override
    public Integer call() {
        LOG_LEVELS.forEach((category, level) -> {
            // Quarkus wants quotes around a category only if it contains dots, and application.properties spells them
            // so.
            String key = category.contains(".") ? '"' + category + '"' : category;
            System.setProperty("quarkus.log.category." + key + ".level", level);
        });
        out().println("""
                The hardware in this demo is simulated: %d servers on loopback, with Redfish and IPMI BMCs.
                The daemon and its protocols are real. %d servers have no network cable, and timeouts are seconds.
                They form a Kubernetes cluster whose API server is simulated too, as are kubeadm and the kubelets.
                """.formatted(DemoSite.HOSTS, DemoSite.UNPLUGGED));
        DemoSite site;
        try {
            site = DemoSite.build();
        } catch (IOException e) {
            throw CommandError.problem("Can't set the demo up: " + e.getMessage());
        }
        try (site) {
            Daemon.serve(site.settings(listen), Telemetry.DEFAULT, new Demo(site, out(), exit));
        }
        return FINE;
    }
}
