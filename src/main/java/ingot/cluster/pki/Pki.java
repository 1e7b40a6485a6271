package ingot.cluster.pki;

import ingot.cluster.ClusterException;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The certificate authorities and the service account key that the control-plane hosts of a kubeadm cluster share. A
 * failure to read them is a {@link ClusterException}.
 */
public final class Pki {
    private final Map<String, String> files = new TreeMap<>();
    private final Map<String, String> source;
    private final UnaryOperator<String> naming;
    private final Authority cluster;
    private final Authority frontProxy;
    private final Authority etcd;

    /** Reads and checks the files. {@code naming} turns a file's name into the words for it in an error message. */
    Pki(Map<String, String> source, UnaryOperator<String> naming) {
        this.source = Map.copyOf(source);
        this.naming = naming;
        cluster = authority("ca");
        frontProxy = authority("front-proxy-ca");
        etcd = authority("etcd/ca");
        PrivateKey key = Pem.privateKey(take("sa.key"), CertifiedKey.capital(name("sa.key")));
        if (Pem.publicKeys(take("sa.pub"), CertifiedKey.capital(name("sa.pub"))).stream()
                .noneMatch(other -> Keys.match(key, other)))
            throw new ClusterException(
                    "%s is not the key of %s.".formatted(CertifiedKey.capital(name("sa.key")), name("sa.pub")));
    }

    public static Pki create(Instant now) {
        Map<String, String> files = new TreeMap<>();
        Map.of("ca", "kubernetes", "front-proxy-ca", "front-proxy-ca", "etcd/ca", "etcd-ca")
                .forEach((path, commonName) -> {
                    CertifiedKey made = Authority.create(commonName, now).identity();
                    files.put(path + ".crt", Pem.of(made.certificate()));
                    files.put(path + ".key", Pem.of(made.key()));
                });
        KeyPair accounts = Keys.rsa();
        files.put("sa.key", Pem.of(accounts.getPrivate()));
        files.put("sa.pub", Pem.block("PUBLIC KEY", accounts.getPublic().getEncoded()));
        return new Pki(files, file -> "the new " + file);
    }

    /**
     * Reads a PKI from a Secret that uses kubeadm's file names. A Secret's keys can't contain a slash, so
     * {@code etcd-ca.crt} is accepted for {@code etcd/ca.crt}.
     */
    public static Pki given(String secret, Map<String, String> files) {
        return new Pki(files, file -> "the file %s of the secret '%s'".formatted(file, secret));
    }

    private Authority authority(String path) {
        String crt = path + ".crt";
        String key = path + ".key";
        CertifiedKey identity = CertifiedKey.read(take(crt), name(crt), take(key), name(key));
        if (identity.certificate().getBasicConstraints() < 0)
            throw new ClusterException(CertifiedKey.capital(name(crt)) + " is not the certificate of an authority.");
        return new Authority(identity);
    }

    private String take(String path) {
        String flat = path.replace('/', '-');
        String text = tidy(source.get(path));
        String other = tidy(source.get(flat));
        String what = CertifiedKey.capital(naming.apply(path));
        if (text != null && other != null && !text.equals(other))
            throw new ClusterException("%s differs from its %s.".formatted(what, flat));
        if (text == null) text = other;
        if (text == null)
            throw new ClusterException(what + " is missing" + (flat.equals(path) ? "." : ", as is " + flat + "."));
        files.put(path, text);
        return text;
    }

    private static @Nullable String tidy(@Nullable String text) {
        return text == null ? null : Pem.tidy(text);
    }

    private String name(String path) {
        return naming.apply(source.containsKey(path) ? path : path.replace('/', '-'));
    }

    /** Returns the PEM files by their paths below {@code /etc/kubernetes/pki}. */
    public Map<String, String> files() {
        return Collections.unmodifiableMap(files);
    }

    public Authority cluster() {
        return cluster;
    }

    public Authority etcd() {
        return etcd;
    }

    /** Returns when each authority expires, by the name that messages use for it. */
    public Map<String, Instant> expiries() {
        return Map.of(
                "the cluster's authority", cluster.identity().expires(),
                "the front proxy's authority", frontProxy.identity().expires(),
                "etcd's authority", etcd.identity().expires());
    }

    /**
     * Returns an administrator's kubeconfig. Its rights come from kubeadm's binding for its group, so deleting that
     * binding revokes them.
     */
    public String adminKubeconfig(String name, String endpoint, Instant now, Duration validity) {
        CertifiedKey admin = cluster.client("kubernetes-admin", List.of("kubeadm:cluster-admins"), now, validity);
        return Kubeconfig.write(name, endpoint, cluster.identity().chain(), admin);
    }
}
