package ingot.boot.kubeadm;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.boot.KeyValues;
import ingot.boot.Order;
import java.util.Base64;

/** Writes an {@link Order.Join} as the {@code key=value} lines that the reporter on an installed system understands. */
public final class KubeadmOrder {
    private KubeadmOrder() {}

    public static KeyValues of(Order.Join run) {
        var config = new KubeadmConfig(run);
        KeyValues reply = new KeyValues()
                .add("order", "kubeadm")
                .add("run", run.run())
                .add("verb", run.token() == null ? "init" : "join")
                .add("node", run.node())
                .add("endpoint", run.endpoint())
                .add("token", run.token())
                .add("cri-socket", config.criSocket());
        if (run.upgrade() && run.token() != null) reply.add("upgrade", 1).add("patches", config.patches());
        KubeadmFiles.of(run)
                .forEach((path, text) ->
                        reply.add("file", path + ":" + Base64.getEncoder().encodeToString(text.getBytes(UTF_8))));
        return reply;
    }
}
