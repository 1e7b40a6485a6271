package ingot.cli.demo;

import ingot.cli.status.EarlierExclusions;
import ingot.cli.status.StatusFeed;
import ingot.cli.status.StatusView;
import ingot.cli.status.Watch;
import ingot.cli.status.WatchScreen;
import ingot.daemon.ApiToken;
import ingot.daemon.Daemon;
import ingot.daemon.DaemonSettings;
import ingot.daemon.Provisioner;
import ingot.simulator.SimulatedHost;
import io.quarkus.runtime.Quarkus;
import java.io.PrintWriter;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Prints the progress of the demo's daemon: the first bring-up, and then whatever each push causes. */
final class Demo implements Daemon.Companion {
    private static final Duration POLL = Duration.ofMillis(250);
    private static final Duration LONGEST = Duration.ofMinutes(3);

    private final DemoSite site;
    private final PrintWriter out;
    private final boolean exit;

    Demo(DemoSite site, PrintWriter out, boolean exit) {
        this.site = site;
        this.out = out;
        this.exit = exit;
    }

    @Override
    public @Nullable Integer started(Provisioner provisioner, DaemonSettings.Address listening) {
        // The output runs on a thread of its own, since the daemon can't stop before this method returns.
        Thread narrator = new Thread(() -> narrate(provisioner, "http://" + listening), "ingot-demo");
        narrator.setDaemon(true);
        narrator.setUncaughtExceptionHandler((thread, error) -> {
            error.printStackTrace(out);
            out.flush();
            Quarkus.asyncExit(1);
        });
        narrator.start();
        return null;
    }

    @Override
    public void stopped() {
        site.close();
    }

    private void narrate(Provisioner provisioner, String server) {
        String flags = " --server " + server + " --token-file "
                + provisioner.settings().dataDir().resolve(ApiToken.FILE);
        StatusFeed feed = () -> {
            site.followCables();
            return StatusView.of(provisioner.engine().view());
        };
        try {
            int status = follow(feed, flags);
            if (exit) {
                Quarkus.asyncExit(status);
                return;
            }
            suggest(server, flags);
            while (true) {
                awaitChange(provisioner);
                out.println();
                // The hosts that the first bring-up excluded are no failure of a later push.
                follow(new EarlierExclusions(feed, () -> null), flags);
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    private int follow(StatusFeed feed, String flags) throws InterruptedException {
        return new Watch(feed, WatchScreen.on(out), POLL, null, flags)
                .ofSimulatedClusters()
                .run(exit ? LONGEST : null);
    }

    private void awaitChange(Provisioner provisioner) throws InterruptedException {
        String known = provisioner.engine().view().status().observedDigest();
        while (true) {
            site.followCables().forEach(out::println);
            StatusView now = StatusView.of(provisioner.engine().view());
            if (!now.status().observedDigest().equals(known)
                    || now.hosts().values().stream().anyMatch(StatusView::busy)) return;
            Thread.sleep(POLL.toMillis());
        }
    }

    private void suggest(String server, String flags) {
        SimulatedHost broken = site.suggestedWorker(false);
        SimulatedHost sound = site.suggestedWorker(true);
        out.println("""

                The fleet's repository:  git clone file://%1$s
                In another terminal, in ingot's folder, follow docs/guide/demo.md, or try:

                  F=%2$s   # a clone that is ready to use
                  ./ingot status --server %3$s
                  ./ingot diag %4$s%8$s

                  # Plug %4$s in, and readmit it
                  rm %5$s
                  ./ingot readmit -C $F %4$s

                  # Read the story
                  git -C $F pull && git -C $F log --oneline

                  # Label the Node of %6$s
                  echo '  labels: {tier: web}' >> $F/%7$s
                  git -C $F commit -am 'Label %6$s' && git -C $F pull --rebase && git -C $F push

                  # Drain and reinstall %6$s, and see the wipe before you push
                  echo '  reinstall: 1' >> $F/%7$s
                  ./ingot plan $F
                  git -C $F commit -am 'Reinstall %6$s' && git -C $F pull --rebase && git -C $F push

                What a push causes is shown here. Ctrl-C stops the demo and deletes its files.""".formatted(
                        site.origin(),
                        site.checkout(),
                        server,
                        broken.name(),
                        site.cable(broken.name()),
                        sound.name(),
                        sound.path(),
                        flags));
    }
}
