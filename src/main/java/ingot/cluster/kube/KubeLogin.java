package ingot.cluster.kube;

import ingot.cluster.ClusterAccess;
import ingot.cluster.pki.Authority;
import ingot.cluster.pki.CertifiedKey;
import ingot.cluster.pki.Kubeconfig;
import ingot.cluster.pki.Pki;
import ingot.cluster.pki.PkiFile;
import ingot.cluster.wire.Tls;
import ingot.secrets.Key;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A cluster's credentials, once they have been read and checked. */
sealed interface KubeLogin {
    /** How long the client certificates last that ingot makes for itself. */
    Duration VALIDITY = Duration.ofHours(24);

    static KubeLogin read(ClusterAccess access, Key key) {
        if (access instanceof ClusterAccess.OwnPki own)
            return new Owner(own.endpoint(), PkiFile.open(own.armored(), key));
        if (access instanceof ClusterAccess.GivenPki given)
            return new Owner(given.endpoint(), Pki.given(given.secret(), given.files()));
        var external = (ClusterAccess.External) access;
        return new Guest(Kubeconfig.read(external.secret(), external.files()));
    }

    String endpoint();

    Tls api(Instant now);

    @Nullable
    String token();

    Map<String, String> authorities();

    Map<String, Instant> expiries();

    String kubeconfig(String cluster, Instant now, Duration validity);

    /** The login to a cluster whose certificate authorities ingot has, so that ingot makes its own certificates. */
    record Owner(String endpoint, Pki pki) implements KubeLogin {
        @Override
        public Tls api(Instant now) {
            return tls(pki.cluster(), List.of("system:masters"), now);
        }

        Tls etcd(Instant now) {
            return tls(pki.etcd(), List.of(), now);
        }

        private static Tls tls(Authority authority, List<String> groups, Instant now) {
            return new Tls(authority.identity().chain(), authority.client("ingot", groups, now, VALIDITY));
        }

        @Override
        public @Nullable String token() {
            return null;
        }

        @Override
        public Map<String, String> authorities() {
            return pki.files();
        }

        @Override
        public Map<String, Instant> expiries() {
            return pki.expiries();
        }

        @Override
        public String kubeconfig(String cluster, Instant now, Duration validity) {
            return pki.adminKubeconfig(cluster, endpoint, now, validity);
        }
    }

    /** The login to an external cluster, for which ingot was given a kubeconfig. */
    record Guest(Kubeconfig config) implements KubeLogin {
        @Override
        public String endpoint() {
            return config.endpoint();
        }

        @Override
        public Tls api(Instant now) {
            return new Tls(config.authorities(), config.client());
        }

        @Override
        public @Nullable String token() {
            return config.token();
        }

        @Override
        public Map<String, String> authorities() {
            return Map.of("ca.crt", config.caFile());
        }

        @Override
        public Map<String, Instant> expiries() {
            Map<String, Instant> expiries = new HashMap<>();
            // The latest expiry counts, because a bundle contains both the old and the new authority during a rotation.
            expiries.put(
                    "the cluster's authority",
                    Collections.max(config.authorities().stream()
                            .map(authority -> authority.getNotAfter().toInstant())
                            .toList()));
            CertifiedKey client = config.client();
            if (client != null) expiries.put("the kubeconfig's client certificate", client.expires());
            return expiries;
        }

        @Override
        public String kubeconfig(String cluster, Instant now, Duration validity) {
            return config.text();
        }
    }
}
