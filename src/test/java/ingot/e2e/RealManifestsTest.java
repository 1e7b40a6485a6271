package ingot.e2e;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import ingot.cluster.harness.ControlPlane;
import ingot.e2e.harness.Kubectl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Applies the manifests in {@code deploy/kubernetes} to a real API server. No pod runs. */
@Tag("outside")
class RealManifestsTest {
    @Test
    void theyAreAcceptedAndGrantOnlyTheLease(@TempDir Path dir) throws IOException {
        try (var plane = ControlPlane.start(Files.createDirectory(dir.resolve("plane")))) {
            var kubectl = new Kubectl(dir.resolve("kubectl"), plane.kubeconfig("admin", List.of("system:masters")));
            kubectl.run("apply", "--validate=strict", "--warnings-as-errors", "-k", "deploy/kubernetes");

            assertEquals(
                    List.of("192.0.2.9"), kubectl.get("{.spec.loadBalancerIP}", "-n", "ingot", "service/ingot-boot"));
            Set<String> anyones = rights(kubectl, "other");
            assertEquals(
                    List.of("leases.coordination.k8s.io [] [ingot] [get update]"),
                    rights(kubectl, "ingot").stream()
                            .filter(right -> !anyones.contains(right))
                            .toList());

            JsonNode template = plane.admin()
                    .get("/apis/apps/v1/namespaces/ingot/deployments/ingot")
                    .at("/spec/template");
            ObjectNode pod = template.deepCopy();
            pod.withObject("/metadata").put("name", "ingot");
            plane.admin().post("/api/v1/namespaces/ingot/pods", pod.toString());

            kubectl.run("label", "namespace", "default", "pod-security.kubernetes.io/enforce=restricted");
            pod.withObject("/spec").remove("hostNetwork");
            plane.admin().post("/api/v1/namespaces/default/pods", pod.toString());
        }
    }

    private static Set<String> rights(Kubectl kubectl, String account) {
        return kubectl.run("auth", "can-i", "--list", "-n", "ingot", "--as=system:serviceaccount:ingot:" + account)
                .lines()
                .map(line -> line.strip().replaceAll(" +", " "))
                .collect(Collectors.toSet());
    }
}
