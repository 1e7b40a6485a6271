package ingot.cluster.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.cluster.pki.CertifiedKey;
import ingot.cluster.pki.Keys;
import ingot.cluster.pki.Pem;
import java.security.KeyPair;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.bouncycastle.asn1.x509.GeneralName;

/** Makes the requests that a kubelet makes when it joins, one step at a time. The stand-in runs no pods. */
public final class StandInKubelet {
    public static final String CSRS = "/apis/certificates.k8s.io/v1/certificatesigningrequests";

    private final String endpoint;
    private final X509Certificate authority;
    private final String name;
    private final KeyPair key = Keys.p256();
    private ApiClient api;

    /** Creates a kubelet that asks for the Node name {@code name}, rightly or not. {@code token} is ID.SECRET. */
    public StandInKubelet(String endpoint, X509Certificate authority, String name, String token) {
        this.endpoint = endpoint;
        this.authority = authority;
        this.name = name;
        api = new ApiClient(endpoint, authority, null, token);
    }

    /**
     * Returns the kubelet's client, which uses the token at first and the certificate once the kubelet has registered.
     */
    public ApiClient api() {
        return api;
    }

    /**
     * Joins the cluster, and returns the UID of the new Node, which is Ready. The method blocks until someone has
     * approved the kubelet's request.
     */
    public String join() {
        String uid = register(requestClient());
        report(true, "kubelet is posting ready status");
        return uid;
    }

    /** Requests a client certificate, and returns the CSR's name. */
    public String requestClient() {
        // The API server learns of a token, and of its rights, a moment after they are written.
        Await.until("the token to be accepted", () -> api.status(CSRS) == 200, () -> api.text(CSRS));
        return post("kube-apiserver-client-kubelet", "client auth", Requests.pem(key, subject()));
    }

    /** Waits until the CSR is signed, creates the Node unless it exists, and returns the Node's UID. */
    public String register(String csr) {
        return register(new CertifiedKey(List.of(certificate(csr)), key.getPrivate()));
    }

    String register(CertifiedKey identity) {
        api = new ApiClient(endpoint, authority, identity, null);
        JsonNode node = api.status(node()) == 200
                ? api.get(node())
                : api.post(
                        "/api/v1/nodes",
                        "metadata: {name: '%1$s', labels: {kubernetes.io/hostname: '%1$s'}}".formatted(name));
        return node.at("/metadata/uid").asText();
    }

    public void report(boolean ready, String message) {
        api.patch(node() + "/status", """
                status:
                  nodeInfo: {kubeletVersion: v%s}
                  addresses: [{type: Hostname, address: b}, {type: InternalIP, address: 192.0.2.7}]
                  conditions: [{type: Ready, status: "%s", message: "%s"}]
                """.formatted(ControlPlane.VERSION, ready ? "True" : "False", message));
    }

    /** Requests a serving certificate, and returns the CSR's name. */
    public String requestServing(List<String> dnsNames, List<String> addresses) {
        List<GeneralName> names = new ArrayList<>();
        dnsNames.forEach(dns -> names.add(new GeneralName(GeneralName.dNSName, dns)));
        addresses.forEach(address -> names.add(new GeneralName(GeneralName.iPAddress, address)));
        return post("kubelet-serving", "server auth", Requests.pem(Keys.p256(), subject(), Requests.names(names)));
    }

    public boolean signed(String csr) {
        return api.get(CSRS + "/" + csr).path("status").has("certificate");
    }

    /** Waits until the CSR is signed, and returns the certificate. */
    public X509Certificate certificate(String csr) {
        String path = CSRS + "/" + csr;
        Await.until(csr + " to be signed", () -> signed(csr), () -> api.get(path));
        byte[] pem = Base64.getDecoder()
                .decode(api.get(path).at("/status/certificate").asText());
        return Pem.certificates(new String(pem, UTF_8), "The answer").get(0);
    }

    private String post(String signer, String usage, String pem) {
        String request = Base64.getEncoder().encodeToString(pem.getBytes(UTF_8));
        JsonNode made = api.post(CSRS, """
                metadata: {generateName: csr-}
                spec: {signerName: kubernetes.io/%s, usages: [digital signature, %s], request: "%s"}
                """.formatted(signer, usage, request));
        return made.at("/metadata/name").asText();
    }

    private String subject() {
        return "O=system:nodes,CN=system:node:" + name;
    }

    private String node() {
        return "/api/v1/nodes/" + name;
    }
}
