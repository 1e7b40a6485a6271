package ingot.cli;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.boot.BootSettings;
import ingot.boot.DhcpMode;
import ingot.boot.Waits;
import ingot.daemon.Api;
import ingot.daemon.DataDirectory;
import ingot.daemon.Provisioner;
import ingot.daemon.Settings;
import ingot.git.GitSettings;
import ingot.reconcile.Listener;
import ingot.sim.FreePorts;
import ingot.sim.Rack;
import ingot.sim.RackPlan;
import ingot.status.HostRecord;
import ingot.status.Phase;
import ingot.status.Transition;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.ext.web.Router;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** A simulated rack, a real provisioner with its API, and the commands that ask it. */
final class ServedRack implements AutoCloseable, Listener {
    record Run(int status, String out, String err) {}

    final Rack rack;
    final Path data;
    private final Path dir;
    private final Vertx vertx = Vertx.vertx();
    private final List<String> faults = new CopyOnWriteArrayList<>();
    private final int bootPort;
    private @Nullable Provisioner provisioner;
    private @Nullable HttpServer server;

    ServedRack(Path dir, RackPlan plan) throws IOException {
        this.dir = dir;
        data = dir.resolve("data");
        rack = Rack.start(dir.resolve("rack"), plan);
        bootPort = FreePorts.inARow(4);
        rack.connect(bootPort + 2, bootPort + 3);
    }

    void declare(String... fleetSettings) throws IOException, GitAPIException {
        Path work = dir.resolve("work");
        for (Map.Entry<String, String> file : rack.repository(fleetSettings).entrySet()) {
            Files.createDirectories(work.resolve(file.getKey()).getParent());
            Files.writeString(work.resolve(file.getKey()), file.getValue());
        }
        try (Git git =
                Git.init().setDirectory(work.toFile()).setInitialBranch("main").call()) {
            git.add().addFilepattern(".").call();
            git.commit().setSign(false).setMessage("Add the rack").call();
        }
        Git.cloneRepository()
                .setURI(work.toString())
                .setBare(true)
                .setDirectory(dir.resolve("fleet.git").toFile())
                .call()
                .close();
    }

    void start() {
        var git = new GitSettings(
                dir.resolve("fleet.git").toString(),
                data.resolve("git"),
                "main",
                ".",
                null,
                null,
                "ingot",
                null,
                null,
                null,
                Duration.ofMinutes(1));
        var boot = new BootSettings(
                "127.0.0.1", bootPort, DhcpMode.SERVER, null, rack.bootFiles(), bootPort + 2, bootPort + 3);
        var settings = new Settings(
                git,
                data,
                data.resolve("key"),
                rack.secretsDir(),
                Duration.ofMillis(200),
                false,
                new Settings.Address("127.0.0.1", 0),
                boot);
        provisioner = Provisioner.start(settings, DataDirectory.open(settings), vertx, this);
        Router router = Router.router(vertx);
        Api.mount(router, provisioner);
        server = Waits.result(vertx.createHttpServer()
                .requestHandler(router)
                .listen(0, "127.0.0.1")
                .toCompletionStage());
    }

    void stop() {
        if (provisioner != null) provisioner.close();
        if (server != null) Waits.result(server.close().toCompletionStage());
        provisioner = null;
        server = null;
    }

    Provisioner provisioner() {
        return requireNonNull(provisioner);
    }

    HostRecord record(String host) {
        return provisioner().engine().view().hosts().getOrDefault(host, HostRecord.NEW);
    }

    void await(String host, Phase phase) {
        Waits.until(host + " is " + phase, () -> record(host).phase() == phase);
    }

    String url() {
        return "http://127.0.0.1:" + requireNonNull(server).actualPort();
    }

    /** The arguments, followed by the flags that lead to this daemon. */
    String[] withFlags(String... arguments) {
        return Stream.concat(
                        Stream.of(arguments),
                        Stream.of(
                                "--server",
                                url(),
                                "--token-file",
                                data.resolve("api-token").toString()))
                .toArray(String[]::new);
    }

    Run ask(String... arguments) {
        return run(withFlags(arguments));
    }

    static Run run(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        CommandLine command = Main.commandLine().setOut(new PrintWriter(out)).setErr(new PrintWriter(err, true));
        return new Run(command.execute(arguments), out.toString(), err.toString());
    }

    @Override
    public void close() {
        stop();
        rack.close();
        Waits.result(vertx.close().toCompletionStage());
        assertEquals(List.of(), faults);
    }

    @Override
    public void transition(Transition transition) {}

    @Override
    public void timeline(String host, String event) {}

    @Override
    public void installerOutput(String host, String text) {}

    @Override
    public void notice(String message) {}

    @Override
    public void halted(String why) {
        faults.add(why);
    }

    @Override
    public void error(String what, Throwable error) {
        faults.add(what + ": " + error);
    }
}
