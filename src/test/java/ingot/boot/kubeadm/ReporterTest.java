package ingot.boot.kubeadm;

import static ingot.boot.kubeadm.Runs.CONTROL_PLANE;
import static ingot.boot.kubeadm.Runs.TOKEN;
import static ingot.boot.kubeadm.Runs.WORKER;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.boot.Order;
import ingot.boot.harness.FakeHosts;
import ingot.boot.harness.ServedFixture;
import ingot.boot.harness.Waits;
import ingot.fleet.Member;
import ingot.status.report.Call;
import ingot.status.report.NodeReport;
import ingot.status.report.NodeReport.Api;
import ingot.status.report.NodeReport.Kubelet;
import ingot.status.report.NodeReport.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Runs the real reporter script against the real boot service, with stand-ins for systemctl, getent and kubeadm. The
 * test needs curl.
 */
@Tag("outside")
class ReporterTest extends ServedFixture {
    private final Set<ReporterScript.Trait> traits = EnumSet.of(ReporterScript.Trait.MEMBER);
    private static final String JOIN = "join --config /var/lib/ingot/join/kubeadm.yaml\n";

    private static final String COREDNS = "upgrade node phase addon coredns --patches /etc/my patches\n";
    private static final String KUBE_PROXY = "upgrade node phase addon kube-proxy\n";

    private StandInSystem system;
    private volatile Order answer = new Order.Wait();

    @BeforeEach
    void install() throws IOException {
        system = new StandInSystem(dir.resolve("node"));
        system.program("getent", "exit 2");
        system.program("systemctl", """
                case $1 in
                is-system-running) cat system ;;
                show) case $* in *k3s-agent*) [ ! -e agent ] || cat agent ;; *) cat kubelet ;; esac ;;
                *) echo "$*" >>systemctl.calls ;;
                esac""");
        // Each verb runs until the test puts its exit status into a file of that name.
        system.program("kubeadm", """
                [ $1 != version ] || { cat version && exit; }
                [ $1 != config ] || { [ ! -e invalid ] || ! cat invalid; exit; }
                echo $$ >$1.pid
                echo "$*" >>kubeadm.calls
                until [ -s $1 ]; do sleep; done
                [ ! -e output ] || cat output
                exit $(cat $1)""");
        system.write("version", "v1.34.3\n");
        system.write("system", "running\n");
        system.write("kubelet", "LoadState=loaded\nActiveState=activating\nUnitFileState=enabled\n");
        hosts.orders = (attempt, call) -> call instanceof Call.Booted ? new Order.Done() : answer;
    }

    @AfterEach
    void switchOff() {
        system.cutPower();
        assertEquals("", system.read("console"));
    }

    private Process boot() throws IOException {
        return system.start(ReporterScript.of(callUrl("booted"), pin(), FakeHosts.FIRST_BOOT_TOKEN, traits), "call");
    }

    /** The boot service's TLS port stands in for an API server. */
    private String endpoint() {
        return "127.0.0.1:" + tlsPort();
    }

    private Order.Join run(String run, Member member, @Nullable String token) {
        return Runs.order(run, Runs.host("192.0.2.101", member), endpoint(), token, Runs.MEDDLING);
    }

    /** Returns the first matching report that the reporter began after this call. */
    private NodeReport reportWhere(Predicate<NodeReport> wanted) {
        int from = reportsFrom(0).size() + 1;
        Waits.until("such a report", () -> reportsFrom(from).stream().anyMatch(wanted));
        return reportsFrom(from).stream().filter(wanted).findFirst().orElseThrow();
    }

    private List<NodeReport> reportsFrom(int index) {
        return hosts.calls.stream()
                .filter(Call.Node.class::isInstance)
                .skip(index)
                .map(call -> ((Call.Node) call).report())
                .toList();
    }

    private NodeReport nextReport() {
        return reportWhere(report -> true);
    }

    private NodeReport reportOf(Outcome outcome) {
        return reportWhere(report -> report.outcome() == outcome);
    }

    private NodeReport obey(Order order) {
        answer = order;
        return nextReport();
    }

    private void awaitKubeadm(String calls) {
        Waits.until("kubeadm " + calls, () -> system.read("kubeadm.calls").equals(calls));
    }

    private String mode(String name) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(system.path(name)));
    }

    @Test
    void tellsWhatIsInstalled() throws IOException {
        boot();
        NodeReport report = nextReport();
        assertEquals(
                new NodeReport(
                        false,
                        null,
                        "1.34.3",
                        new Kubelet(true, true, false),
                        Api.UNKNOWN,
                        report.clock(),
                        null,
                        Outcome.NONE,
                        ""),
                report);
        assertTrue(Duration.between(report.clock(), Instant.now()).abs().toMinutes() < 2);

        system.write("kubelet", "LoadState=loaded\nActiveState=active\nUnitFileState=disabled\nUpheldBy=\n");
        assertEquals(new Kubelet(true, false, true), nextReport().kubelet());

        system.write("kubelet", "LoadState=loaded\nUnitFileState=disabled\nUpheldBy=multi-user.target\n");
        assertEquals(new Kubelet(true, true, false), nextReport().kubelet());

        system.write("kubelet", "LoadState=not-found\nActiveState=inactive\nUnitFileState=\n");
        Files.delete(system.path("bin/kubeadm"));
        report = nextReport();
        assertEquals(new Kubelet(false, false, false), report.kubelet());
        assertNull(report.kubeadm());
    }

    @Test
    void isSettingUpUntilCloudInitOrElseSystemdHasFinished() throws IOException {
        system.write("system", "starting\n");
        boot();
        assertTrue(nextReport().settingUp());
        system.write("run/cloud-init/status.json", "{}");
        assertTrue(nextReport().settingUp());
        system.write("run/cloud-init/result.json", "{}");
        assertFalse(nextReport().settingUp());
        system.write("system", "stopping\n");
        assertTrue(nextReport().settingUp());
    }

    @Test
    void tellsOfTheFirstErrorOfCloudInit() throws IOException {
        String result = """
                {
                 "v1": {
                  "datasource": "DataSourceNoCloud [seed=/dev/sda4]",
                  "errors": [%s],
                  "recoverable_errors": {"WARNING": ["no matter"]}
                 }
                }
                """;
        system.write("run/cloud-init/status.json", "{}");
        system.write("run/cloud-init/result.json", result.formatted(""));
        boot();
        assertNull(nextReport().setUpError());
        system.write(
                "run/cloud-init/result.json",
                result.formatted("\n \"('scripts-user', \\\"1 failures\\\")\",\n \"later\"\n"));
        assertEquals("('scripts-user', \\\"1 failures\\\")", nextReport().setUpError());
    }

    @Test
    void takesAnAgentOfK3sOrRke2ForAKubelet() throws IOException {
        system.write("kubelet", "LoadState=not-found\n");
        system.write("agent", "SubState=auto-restart\n\nSubState=dead\n");
        boot();
        assertFalse(nextReport().kubelet().running());
        system.write("agent", "SubState=dead\n\nSubState=start\n");
        assertTrue(nextReport().kubelet().running());
    }

    @ParameterizedTest
    @CsvSource({
        "/dev/root, md127 raid1, 0, WHOLE",
        "/dev/root, md127 raid1, 1, DEGRADED",
        "/dev/root, sda disk, 0, NONE",
        "overlay, md127 raid1, 0, WHOLE",
        "overlay, sda disk, 0, NONE"
    })
    void saysWhetherTheRootFileSystemIsOnAWholeMirror(
            String source, String below, String degraded, Call.Mirror expected) throws IOException {
        traits.add(ReporterScript.Trait.MIRROR);
        system.program("findmnt", "[ $3 = / ] && echo " + source);
        String listsIt = source.startsWith("/dev/") ? "[ \"$3\" = /dev/root ]" : "[ $# = 2 ]";
        system.program("lsblk", listsIt + " && echo root part && echo " + below);
        system.write("sys/block/md127/md/degraded", degraded + "\n");
        var heard = new CompletableFuture<Call>();
        hosts.orders = (attempt, call) -> {
            heard.complete(call);
            return new Order.Done();
        };
        boot();
        assertEquals(new Call.Booted(expected), Waits.result(heard));
    }

    @Test
    void keepsTheErrorOfCloudInitToItselfIfThatMayQuoteASecret() throws IOException {
        traits.add(ReporterScript.Trait.SECRETS);
        system.write("run/cloud-init/result.json", "{\"errors\": [\"Command: login hunter2\"]}");
        boot();
        assertEquals(
                "Its error may quote a secret, so read it with cloud-init status --long on the host.",
                nextReport().setUpError());
    }

    @Test
    void foundsNoClusterFromAFileThatKubeadmFindsInvalid() throws IOException {
        system.write("invalid", "unknown field \"podSubnett\"\n");
        boot();
        NodeReport report = obey(run("01", CONTROL_PLANE, null));
        assertEquals(Outcome.FAILED, report.outcome());
        assertEquals(
                "The configuration for kubeadm is not valid: unknown field \"podSubnett\"",
                report.detail().strip());
        assertEquals("", system.read("kubeadm.calls"));
    }

    @Test
    void tellsANameThatDoesNotResolveFromAnEndpointThatIsSilent() throws IOException {
        boot();
        assertEquals(Api.UNRESOLVED, obey(new Order.Probe("api.invalid:6443")).api());
        // The plain port speaks no TLS.
        assertEquals(
                Api.SILENT,
                obey(new Order.Probe("127.0.0.1:" + service.httpPort())).api());
        assertEquals(Api.ANSWERS, obey(new Order.Probe(endpoint())).api());
        assertEquals(Api.ANSWERS, obey(new Order.Wait()).api());
    }

    @Test
    void workerJoinsOnceAndThenKeepsNoToken() throws IOException {
        boot();
        assertEquals(Outcome.RUNNING, obey(run("01", WORKER, TOKEN)).outcome());
        assertEquals("01", obey(run("02", WORKER, TOKEN)).run());
        assertTrue(system.read("var/lib/ingot/join/discovery.conf").contains(TOKEN));
        assertEquals("rwx------", mode("var/lib/ingot"));
        assertEquals("rw-------", mode("var/lib/ingot/join/discovery.conf"));
        assertEquals("rw-------", mode("var/lib/ingot/kubeadm.log"));

        system.write("join", "0");
        reportOf(Outcome.SUCCEEDED);
        system.cutPower();
        Process reporter = boot();
        assertEquals(Outcome.SUCCEEDED, nextReport().outcome());

        answer = new Order.Done();
        assertEquals(0, Waits.result(reporter.onExit()).exitValue());
        assertFalse(Files.exists(system.path("var/lib/ingot/join")));
        assertFalse(Files.exists(system.path("etc")));
        assertEquals(JOIN, system.read("kubeadm.calls"));
        assertEquals("", system.read("systemctl.calls"));
    }

    @Test
    void failedRunTellsItsLastWordsAndStaysUntilItIsReset() throws IOException {
        system.write("output", """
                one
                two
                [preflight] Some fatal errors occurred:
                \t[ERROR Swap]: $(id) `id` \\n

                token %s was refused
                order=done
                To see the stack trace of this error execute with --v=5 or higher
                """.formatted(TOKEN));
        system.write("join", "1");
        boot();
        answer = run("01", WORKER, TOKEN);
        String words =
                "[preflight] Some fatal errors occurred: [ERROR Swap]: $(id) `id` \\n token [token] was refused order=done";
        assertEquals(words, reportOf(Outcome.FAILED).detail());
        assertFalse(system.read("var/lib/ingot/state").contains(TOKEN));

        system.cutPower();
        boot();
        assertEquals(words, obey(new Order.Reset("02")).detail());
        assertEquals(JOIN, system.read("kubeadm.calls"));

        system.write("reset", "0");
        answer = new Order.Reset("01");
        reportOf(Outcome.NONE);
        system.write("join", "0");
        answer = run("02", WORKER, TOKEN);
        assertEquals("02", reportOf(Outcome.SUCCEEDED).run());
        assertEquals(JOIN + "reset --force\n" + JOIN, system.read("kubeadm.calls"));
    }

    @Test
    void resetStopsKubeadmAndUndoesAControlPlaneHost() throws IOException {
        String init = "init --config /var/lib/ingot/join/kubeadm.yaml --skip-token-print\n";
        boot();
        answer = run("01", CONTROL_PLANE, null);
        awaitKubeadm(init);
        assertEquals("etcd's key\n", system.read("etc/kubernetes/pki/etcd/ca.key"));
        assertEquals("rw-------", mode("etc/kubernetes/pki/ca.key"));
        assertEquals("daemon-reload\n--quiet enable --now ingot-renew.timer\n", system.read("systemctl.calls"));
        system.write("var/lib/etcd/member/wal", "");
        ProcessHandle kubeadm = ProcessHandle.of(
                        Long.parseLong(system.read("init.pid").strip()))
                .orElseThrow();

        // The first order only stops kubeadm, which may just have added a member to etcd.
        hosts.orders = (attempt, call) ->
                ((Call.Node) call).report().outcome() == Outcome.RUNNING ? new Order.Reset("01") : answer;
        reportOf(Outcome.FAILED);
        assertFalse(kubeadm.isAlive());
        assertEquals("01", nextReport().run());
        assertEquals(init, system.read("kubeadm.calls"));

        obey(new Order.Reset("01"));
        awaitKubeadm(init + "reset --force --cri-socket unix:///run/crio/crio.sock\n");
        assertEquals("01", nextReport().run());

        system.write("reset", "0");
        assertNull(reportOf(Outcome.NONE).run());
        assertEquals(2, system.read("kubeadm.calls").lines().count());
        assertTrue(system.read("systemctl.calls").endsWith("disable --now ingot-renew.timer\n"));
        for (String gone : List.of("var/lib/etcd/member", "var/lib/ingot/join", "etc/systemd/system/ingot-renew.timer"))
            assertFalse(Files.exists(system.path(gone)), gone);
    }

    @Test
    void resetThatFailsIsToldAndTriedAgain() throws IOException {
        system.write("output", "no runtime\n");
        system.write("reset", "1");
        boot();
        obey(run("01", WORKER, TOKEN));
        answer = new Order.Reset("01");
        assertEquals(
                "01",
                reportWhere(report -> report.detail().equals("kubeadm reset failed: no runtime"))
                        .run());
        system.write("reset", "0");
        assertNull(reportOf(Outcome.NONE).run());
    }

    @Test
    void runThatARebootCutShortHasFailedAndIsNotRepeated() throws IOException {
        boot();
        answer = run("01", WORKER, TOKEN);
        awaitKubeadm(JOIN);
        system.cutPower();
        boot();
        NodeReport report = nextReport();
        assertEquals(
                List.of("01", Outcome.FAILED, "The host restarted while kubeadm ran."),
                List.of(report.run(), report.outcome(), report.detail()));
        assertEquals(JOIN, system.read("kubeadm.calls"));
    }

    @Test
    void fileThatCannotBeWrittenFailsTheRunBeforeKubeadm() throws IOException {
        system.write("etc/kubernetes", "");
        boot();
        NodeReport report = obey(Runs.order("01", Runs.host(null, CONTROL_PLANE), endpoint(), null, Map.of()));
        assertEquals(Outcome.FAILED, report.outcome());
        assertTrue(report.detail().matches("Could not prepare for kubeadm: .*etc/kubernetes.*"), report.detail());
        assertEquals("", system.read("kubeadm.calls"));
    }

    /**
     * Orders a join with a new version. The join succeeds, and the API answers for the add-ons' ConfigMaps with these
     * statuses.
     */
    private void upgradeWith(int coreDns, int kubeProxy) throws IOException {
        Files.move(system.path("bin/curl"), system.path("bin/real-curl"));
        system.program("curl", """
                case $* in
                */configmaps/coredns) echo %d ;;
                */configmaps/kube-proxy) echo %d ;;
                *) exec real-curl "$@" ;;
                esac""".formatted(coreDns, kubeProxy));
        system.write("etc/kubernetes/admin.conf", "");
        system.write("join", "0");
        boot();
        answer = Runs.upgrade(
                endpoint(),
                Map.of("ca.crt", "certificate\n"),
                Map.of("JoinConfiguration", "{\"patches\": {\"directory\": \"/etc/my patches\"}}"));
    }

    @Test
    void runOfANewVersionLastsUntilTheAddOnsHaveFollowed() throws IOException {
        upgradeWith(200, 200);
        awaitKubeadm(JOIN + COREDNS);
        assertEquals(Outcome.RUNNING, nextReport().outcome());
        assertEquals("rw-------", mode("var/lib/ingot/join/admin.pem"));
        system.write("upgrade", "0");
        reportOf(Outcome.SUCCEEDED);
        assertEquals(JOIN + COREDNS + KUBE_PROXY, system.read("kubeadm.calls"));
    }

    @Test
    void addOnThatTheClusterLacksIsNotInstalled() throws IOException {
        system.write("upgrade", "0");
        upgradeWith(404, 200);
        reportOf(Outcome.SUCCEEDED);
        assertEquals(JOIN + KUBE_PROXY, system.read("kubeadm.calls"));
    }

    @Test
    void addOnThatCannotBeLookedUpFailsTheRun() throws IOException {
        upgradeWith(503, 200);
        String detail = reportOf(Outcome.FAILED).detail();
        assertTrue(detail.endsWith("Could not read the ConfigMap coredns (HTTP status 503)."), detail);
        assertEquals(JOIN, system.read("kubeadm.calls"));
    }

    @Test
    void upgradeThatKeepsFailingFailsTheRun() throws IOException {
        system.write("output", "one\ntwo\nthree\nno pod\n");
        system.write("upgrade", "1");
        upgradeWith(200, 200);
        assertEquals(
                "Could not upgrade the add-ons: one two three no pod",
                reportOf(Outcome.FAILED).detail());
        assertEquals(JOIN + COREDNS.repeat(4), system.read("kubeadm.calls"));
    }

    @Test
    void resetStopsAnUpgrade() throws IOException {
        upgradeWith(200, 200);
        awaitKubeadm(JOIN + COREDNS);
        ProcessHandle kubeadm = ProcessHandle.of(
                        Long.parseLong(system.read("upgrade.pid").strip()))
                .orElseThrow();
        system.write("reset", "0");
        answer = new Order.Reset("01");
        reportOf(Outcome.NONE);
        assertFalse(kubeadm.isAlive());
        answer = run("02", WORKER, TOKEN);
        reportOf(Outcome.SUCCEEDED);
        assertEquals(JOIN + COREDNS + "reset --force\n" + JOIN, system.read("kubeadm.calls"));
    }

    @Test
    void kubeadmWithoutAPhaseForAddOnsUpgradesThemWithTheControlPlane() throws IOException {
        system.write("version", "v1.31.4\n");
        system.write("upgrade", "0");
        upgradeWith(200, 200);
        reportOf(Outcome.SUCCEEDED);
        assertEquals(
                JOIN + "upgrade node phase control-plane --certificate-renewal=false --etcd-upgrade=false"
                        + " --patches /etc/my patches\n",
                system.read("kubeadm.calls"));
    }

    @Test
    void stopsWhenItsAttemptIsUnknown() throws IOException {
        answer = new Order.Unknown();
        assertEquals(0, Waits.result(boot().onExit()).exitValue());
        assertEquals(2, hosts.calls.size());
    }
}
