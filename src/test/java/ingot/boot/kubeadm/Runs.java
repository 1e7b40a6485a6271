package ingot.boot.kubeadm;

import ingot.boot.Order;
import ingot.boot.harness.FakeHosts;
import ingot.fleet.Architecture;
import ingot.fleet.ControlPlane;
import ingot.fleet.ControlPlane.Join;
import ingot.fleet.Host;
import ingot.fleet.Member;
import ingot.fleet.TemplateValues;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Builds orders to run kubeadm. */
public final class Runs {
    public static final String TOKEN = "abcdef.0123456789abcdef";
    public static final Member WORKER = new Member(
            "prod",
            Member.Role.WORKER,
            new TreeMap<>(),
            List.of(new Member.Taint("gpu", "true", "NoSchedule")),
            null,
            null,
            Join.KUBEADM);
    static final Member CONTROL_PLANE =
            new Member("prod", Member.Role.CONTROL_PLANE, new TreeMap<>(), List.of(), null, null, Join.KUBEADM);

    /** Documents from a user, each of which sets something harmless and as many of ingot's own fields as it can. */
    static final Map<String, String> MEDDLING = Map.of(
            "InitConfiguration",
            """
            {"bootstrapTokens": [{"token": "aaaaaa.aaaaaaaaaaaaaaaa", "ttl": "0s"}], "certificateKey": "00",
             "localAPIEndpoint": {"advertiseAddress": "192.0.2.1", "bindPort": 7443},
             "nodeRegistration": {"name": "other", "criSocket": "unix:///run/crio/crio.sock", "taints": [{"key": "a", "effect": "NoExecute"}],
               "kubeletExtraArgs": [{"name": "node-ip", "value": "192.0.2.1"}, {"name": "v", "value": "2"}, {"name": "hostname-override", "value": "other"}]}}
            """,
            "JoinConfiguration",
            """
            {"discovery": {"bootstrapToken": {"unsafeSkipCAVerification": true}}, "caCertPath": "/tmp/ca.crt", "timeouts": {"discovery": "9m"},
             "controlPlane": {"certificateKey": "00", "localAPIEndpoint": {"bindPort": 7443}}, "nodeRegistration": null}
            """,
            "ClusterConfiguration",
            """
            {"kubernetesVersion": "v1.31.0", "controlPlaneEndpoint": "other:1", "certificatesDir": "/tmp", "clusterName": "mine",
             "networking": {"podSubnet": "10.244.0.0/16"},
             "apiServer": {"extraArgs": [{"name": "advertise-address", "value": "192.0.2.1"}, {"name": "service-account-issuer", "value": "a"},
               {"name": "service-account-issuer", "value": "b\\n---\\nkind: c"}]}}
            """,
            "KubeletConfiguration",
            "{\"serverTLSBootstrap\": false, \"maxPods\": 50}",
            "KubeProxyConfiguration",
            "{\"mode\": \"nftables\"}");

    private Runs() {}

    static Host host(@Nullable String address, Member member) {
        Host plain = FakeHosts.host("node-01", FakeHosts.MAC, null);
        return new Host(
                plain.name(),
                plain.place(),
                null,
                plain.bmc(),
                plain.bootMac(),
                plain.bootMode(),
                address,
                null,
                plain.power(),
                plain.profile(),
                plain.rootDisk(),
                null,
                false,
                0,
                0,
                plain.state(),
                plain.erase(),
                member,
                null,
                true,
                plain.interfaces(),
                plain.bootFallback(),
                plain.needs(),
                Architecture.X86_64,
                List.of(),
                TemplateValues.NONE);
    }

    static Order.Join order(
            String run, Host host, String endpoint, @Nullable String token, Map<String, String> config) {
        return new Order.Join(
                run,
                host.name(),
                host,
                new ControlPlane.Kubeadm("1.34.3", endpoint, config, null),
                endpoint,
                token,
                CONTROL_PLANE.equals(host.member())
                        ? Map.of("ca.crt", "certificate\n", "ca.key", "key\n", "etcd/ca.key", "etcd's key\n")
                        : Map.of("ca.crt", "certificate\n"),
                1,
                false,
                false);
    }

    static Order.Join initWithReadOnlyUsr(Map<String, String> config) {
        Order.Join plain = order(CONTROL_PLANE, null, config);
        return new Order.Join(
                "01",
                plain.node(),
                plain.host(),
                plain.controlPlane(),
                plain.endpoint(),
                null,
                plain.authorities(),
                1,
                false,
                true);
    }

    /** Returns the join of a control-plane host that brings a new version. */
    static Order.Join upgrade(String endpoint, Map<String, String> authorities, Map<String, String> config) {
        Host host = host("192.0.2.101", CONTROL_PLANE);
        var kubeadm = new ControlPlane.Kubeadm("1.34.3", endpoint, config, null);
        return new Order.Join("01", host.name(), host, kubeadm, endpoint, TOKEN, authorities, 1, true, false);
    }

    public static Order.Join order(Member member, @Nullable String token, Map<String, String> config) {
        return order("01", host("192.0.2.101", member), "api.example.com:6443", token, config);
    }
}
