package ingot.boot.kubeadm;

import static java.util.Objects.requireNonNull;

import ingot.boot.Order;
import java.util.Map;
import java.util.TreeMap;

/**
 * Builds the files that a host is given for a kubeadm run: the configuration, the certificate authorities, and on a
 * control-plane host the timer that renews its certificates.
 */
final class KubeadmFiles {
    static final String PKI = "/etc/kubernetes/pki";
    /** The reporter removes this folder once the host has joined. */
    private static final String JOIN = "/var/lib/ingot/join";

    static final String DISCOVERY = JOIN + "/discovery.conf";
    /**
     * The cluster's CA certificate is kept outside {@link #PKI}, because kubeadm refuses to join a worker that has it
     * there.
     */
    static final String DISCOVERY_CA = JOIN + "/ca.crt";

    private static final String RENEW = ScriptResources.read("renew.sh");

    private static final String RENEW_SERVICE = """
            [Unit]
            Description=Renew the control plane's certificates
            ConditionPathExists=/etc/kubernetes/manifests/kube-apiserver.yaml
            After=kubelet.service

            [Service]
            Type=oneshot
            ExecStart=/bin/sh /var/lib/ingot/renew
            """;

    private KubeadmFiles() {}

    /** Returns the files by absolute path. */
    static Map<String, String> of(Order.Join run) {
        var config = new KubeadmConfig(run);
        Map<String, String> files = new TreeMap<>();
        files.put(JOIN + "/kubeadm.yaml", config.text());
        if (run.token() != null) {
            files.put(DISCOVERY, config.discovery());
            files.put(DISCOVERY_CA, requireNonNull(run.authorities().get("ca.crt"), "a join needs ca.crt"));
        }
        if (requireNonNull(run.host().member()).controlPlane()) {
            run.authorities().forEach((path, pem) -> files.put(PKI + "/" + path, pem));
            files.put("/var/lib/ingot/renew", RENEW);
            files.put("/etc/systemd/system/ingot-renew.service", RENEW_SERVICE);
            files.put("/etc/systemd/system/ingot-renew.timer", renewTimer(run.slot()));
        }
        return files;
    }

    /**
     * Returns the timer that renews certificates monthly, on a day that depends on the host's slot.
     *
     * <p>The timer is not persistent, or after a power cut every host would make up for its missed renewal at the same
     * moment. A certificate outlasts eleven missed renewals. The random delay separates hosts that ended up with the
     * same slot.
     */
    private static String renewTimer(int slot) {
        return """
                [Unit]
                Description=Renew the control plane's certificates monthly

                [Timer]
                OnCalendar=*-*-%d 09:00:00 UTC
                RandomizedDelaySec=6h
                Persistent=false

                [Install]
                WantedBy=timers.target
                """.formatted(1 + slot * 3 % 28);
    }
}
