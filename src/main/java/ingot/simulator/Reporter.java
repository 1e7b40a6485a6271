package ingot.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.boot.KeyValues;
import ingot.status.report.NodeReport;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes a cluster member's {@code node} calls to the daemon during one boot, and obeys the orders in the replies. */
record Reporter(MachineBoot boot, InstalledSystem.CallHome home, NodeAgent agent) {
    private static final String PKI = "/etc/kubernetes/pki/";
    private static final Pattern NODE_IP = Pattern.compile("\"node-ip\",\\s*\"value\" ?: \"([^\"]+)\"");

    void start() {
        String url = home.url().replaceFirst("/booted$", "/node");
        boot.retry(
                MachineBoot.FOR_EVER,
                () -> Future.fromCompletionStage(agent.report(Instant.now()), boot.lan.vertx.getOrCreateContext())
                        .compose(report -> new WebClient(boot).call(url, home.pin(), home.token(), body(report)))
                        .compose(reply -> InstalledSystem.isLast(reply)
                                ? Future.succeededFuture()
                                : boot.act(() -> obey(reply)).compose(obeyed -> Future.failedFuture("not done yet"))));
    }

    private void obey(KeyValues reply) {
        switch (reply.one("order")) {
            case "probe" -> agent.probe(reply.one("endpoint"));
            case "kubeadm" -> {
                if (agent.begin(run(reply))) boot.say("ingot: running kubeadm " + reply.one("verb"));
            }
            case "reset" -> {
                if (agent.reset(reply.one("run"))) boot.say("ingot: running kubeadm reset");
            }
            default -> {}
        }
    }

    private KubeadmProgram.Run run(KeyValues order) {
        Map<String, String> authorities = new TreeMap<>();
        String config = "";
        for (String file : order.all("file")) {
            String path = file.substring(0, file.indexOf(':'));
            String text = new String(Base64.getDecoder().decode(file.substring(path.length() + 1)), UTF_8);
            if (path.startsWith(PKI)) authorities.put(path.substring(PKI.length()), text);
            else if (path.endsWith("/join/ca.crt")) authorities.put("ca.crt", text);
            else if (path.endsWith("/kubeadm.yaml")) config = text;
        }
        boolean init = order.one("verb").equals("init");
        Matcher address = NODE_IP.matcher(config);
        return new KubeadmProgram.Run(
                order.one("run"),
                order.one("node"),
                address.find() ? address.group(1) : Lan.LOOPBACK,
                init || config.contains("\"controlPlane\""),
                order.one("endpoint"),
                init ? null : order.one("token"),
                authorities,
                config,
                KubeadmProgram.VERSION,
                boot.machine::has);
    }

    private static String body(NodeReport report) {
        return new KeyValues()
                .add("setting-up", report.settingUp() ? 1 : 0)
                .add("set-up-error", report.setUpError())
                .add("kubeadm", report.kubeadm())
                .add("kubelet.installed", report.kubelet().installed() ? 1 : 0)
                .add("kubelet.enabled", report.kubelet().enabled() ? 1 : 0)
                .add("kubelet.running", report.kubelet().running() ? 1 : 0)
                .add("api", report.api() == NodeReport.Api.UNKNOWN ? "" : word(report.api()))
                .add("clock", report.clock().getEpochSecond())
                .add("run", report.run())
                .add("outcome", report.run() == null ? "" : word(report.outcome()))
                .add("detail", report.detail())
                .text();
    }

    private static String word(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
