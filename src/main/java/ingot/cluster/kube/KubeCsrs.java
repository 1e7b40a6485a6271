package ingot.cluster.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import ingot.cluster.ClusterException;
import ingot.cluster.pki.SigningRequest;
import ingot.cluster.wire.Https.Body;
import ingot.status.cluster.ClusterChange;
import ingot.status.cluster.ClusterView.Csr;
import io.fabric8.kubernetes.api.model.certificates.v1.CertificateSigningRequest;
import io.fabric8.kubernetes.api.model.certificates.v1.CertificateSigningRequestSpec;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads and approves the kubelets' certificate signing requests. */
final class KubeCsrs {
    private static final String CLIENT = "kubernetes.io/kube-apiserver-client-kubelet";
    private static final String SERVING = "kubernetes.io/kubelet-serving";

    /**
     * The parsed requests by UID. They are cached because a request's spec never changes and checking its signature is
     * slow.
     */
    private Map<String, SigningRequest> parsed = Map.of();

    synchronized List<Csr> read(List<CertificateSigningRequest> all) {
        Map<String, SigningRequest> kept = new HashMap<>();
        List<Csr> open = new ArrayList<>();
        for (CertificateSigningRequest csr : all) {
            CertificateSigningRequestSpec spec = csr.getSpec();
            boolean serving = SERVING.equals(spec.getSignerName());
            boolean signed = csr.getStatus() != null && csr.getStatus().getCertificate() != null;
            if (!(serving || CLIENT.equals(spec.getSignerName())) || signed || has(csr, "Denied")) continue;
            String uid = csr.getMetadata().getUid();
            SigningRequest request = parsed.get(uid);
            if (request == null)
                request =
                        SigningRequest.parse(new String(Base64.getMimeDecoder().decode(spec.getRequest()), UTF_8));
            kept.put(uid, request);
            open.add(new Csr(
                    csr.getMetadata().getName(),
                    uid,
                    serving,
                    requireNonNullElse(spec.getUsername(), ""),
                    List.copyOf(spec.getGroups()),
                    request.commonNames(),
                    request.organisations(),
                    request.dnsNames(),
                    request.addresses(),
                    request.otherNames(),
                    Set.copyOf(spec.getUsages()),
                    request.flaw(),
                    has(csr, "Approved") || has(csr, "Failed"),
                    Instant.parse(csr.getMetadata().getCreationTimestamp())));
        }
        parsed = kept;
        open.sort(Comparator.comparing(Csr::name));
        return List.copyOf(open);
    }

    private static boolean has(CertificateSigningRequest csr, String type) {
        return csr.getStatus() != null
                && csr.getStatus().getConditions().stream().anyMatch(condition -> type.equals(condition.getType()));
    }

    static void approve(KubeApi api, ClusterChange.Approve change) {
        String path = "/apis/certificates.k8s.io/v1/certificatesigningrequests/" + KubeApi.escape(change.csr());
        api.edit(path, change.uid(), csr -> {
            List<String> conditions = csr.at("/status/conditions").findValuesAsText("type");
            if (conditions.contains("Approved")) return;
            if (conditions.contains("Denied"))
                throw new ClusterException("Someone has denied the request %s.".formatted(change.csr()));
            ((ObjectNode) csr)
                    .withArray("/status/conditions")
                    .addObject()
                    .put("type", "Approved")
                    .put("status", "True")
                    .put("reason", "IngotApproved")
                    .put("message", "It matches a host that is declared in Git.");
            api.send("PUT", path + "/approval", Body.json(csr));
        });
    }
}
