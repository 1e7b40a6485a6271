package ingot.fleet.kinds;

import static ingot.fleet.harness.Repo.assertHosts;
import static ingot.fleet.harness.Repo.assertOneProblem;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import ingot.fleet.Cluster;
import ingot.fleet.DesiredState;
import ingot.fleet.harness.Repo;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ComponentReaderTest {
    private static Repo withFolders(String folders) {
        return ClusterReaderTest.withCluster(ClusterReaderTest.KUBEADM + "components: [" + folders + "]");
    }

    private static String object(String kind, String name) {
        return "apiVersion: v1\nkind: " + kind + "\nmetadata: {name: " + name + "}\n";
    }

    private static List<Cluster.Manifest> manifests(Repo repo) {
        DesiredState state = repo.read();
        assertEquals(List.of(), state.problems());
        return state.clusters().get("prod").components();
    }

    @Test
    void foldersAreReadAsListedAndFilesByName() {
        Repo repo = withFolders("z/, ../a")
                .with(
                        "k8s/z/2.yml",
                        "---\n# nothing\n---\n" + object("Pod", "c") + "---\n" + object("Secret", "empty")
                                + "data: {key: ''}\n")
                .with(
                        "k8s/z/1/deep.json",
                        "{\n\t\"apiVersion\": \"v1\", \"kind\": \"Pod\", \"metadata\": {\"name\": \"b\", \"namespace\": \"n\"}}")
                .with("k8s/z/README.md", new Repo.Unread(1, false))
                .with("k8s/z/.old/x.yaml", new Repo.Unread(1, false))
                .with("k8s/zz/x.yaml", object("Pod", "elsewhere"))
                .with(
                        "a/list.yaml",
                        "apiVersion: v1\nkind: List\nitems:\n-\n"
                                + object("Pod", "d").indent(2));
        assertEquals(
                List.of(
                        "k8s/z/1/deep.json:1 Pod n/b",
                        "k8s/z/2.yml:4 Pod c",
                        "k8s/z/2.yml:8 Secret empty",
                        "a/list.yaml:5 Pod d"),
                manifests(repo).stream().map(each -> each.place() + " " + each).toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            [yes, No, on, y, tRue, "yes", !!str 1, '2']  | [true,false,true,true,"tRue","yes","1","2"]
            [0644, 0o17, 0x1F, -0b11, 1_000, +5, 0, 08]  | [420,15,31,-3,1000,5,0,8]
            [1.5, 2.0, 1e3, .5, 1.2.3, 100m, 1e999, -a]  | [1.5,2,1000,0.5,"1.2.3","100m","1e999","-a"]
            [~, null, "null", 2026-01-02, 12:30, =, "é"] | [null,null,"null","2026-01-02","12:30","=","é"]
            [&a {b: 1, c: }, {<<: *a, b: 2}]             | [{"b":1,"c":null},{"b":2,"c":null}]
            """)
    void valuesAreTypedAsKubectlTypesThem(String yaml, String json) {
        assertEquals(
                "{\"apiVersion\":\"v1\",\"kind\":\"Pod\",\"metadata\":{\"name\":\"a\"},\"spec\":" + json + "}",
                manifests(withFolders("c").with("k8s/c/a.yaml", object("Pod", "a") + "spec: " + yaml))
                        .get(0)
                        .json());
    }

    @Test
    void aFileMayPassTheLimitsOfOurOwnDocuments() {
        String many = IntStream.range(0, 130_000)
                .mapToObj(n -> "  property-" + n + ": a value\n")
                .collect(Collectors.joining());
        String text = object("Pod", "a") + "long: " + "x".repeat(200_000) + "\ndeep: " + "[".repeat(100)
                + "]".repeat(100) + "\nspec:\n" + many;
        assertTrue(manifests(withFolders("c").with("k8s/c/a.yaml", text))
                .get(0)
                .json()
                .endsWith("\"property-129999\":\"a value\"}}"));
    }

    @Test
    void theDigestCoversManifestsAlone() {
        Repo repo = withFolders("c").with("k8s/c/a.yaml", object("Pod", "a"));
        String before = repo.read().digest();
        assertEquals(before, repo.with("k8s/c/README.md", "Hello").read().digest());
        assertEquals(
                before,
                repo.with("k8s/c/a.yaml", object("Pod", "a").replace("\n", "\r\n"))
                        .read()
                        .digest());
        assertNotEquals(
                before, repo.with("k8s/c/a.yaml", object("Pod", "b")).read().digest());
    }

    static Stream<Arguments> broken() {
        String pod = object("Pod", "a");
        return Stream.of(
                arguments("other/a.yaml", pod, "prod.yaml:7", "does not exist or is empty"),
                arguments("c/README.md", "", "prod.yaml:7", "contains no object"),
                arguments("c", pod, "prod.yaml:7", "is a file"),
                arguments("c/kustomization.yaml", "resources: []", "c/kustomization.yaml:1", "kubectl kustomize"),
                arguments("c/x/Chart.yaml", "name: x", "c/x/Chart.yaml:1", "helm template"),
                arguments("c/a.yaml", pod.replace("apiVersion", "#"), "c/a.yaml:2", "no apiVersion"),
                arguments("c/a.yaml", pod.replace("kind", "#"), "c/a.yaml:1", "no kind"),
                arguments("c/a.yaml", pod.replace("name", "generateName"), "c/a.yaml:3", "no metadata.name"),
                arguments("c/a.yaml", object("Pod", "123"), "c/a.yaml:3", "put it in quotes"),
                arguments("c/a.yaml", "- a", "c/a.yaml:1", "not a Kubernetes object"),
                arguments("c/a.yaml", pod + "---\n" + pod, "c/a.yaml:5", "Pod a is also at k8s/c/a.yaml:1"),
                arguments("c/a.yaml", pod + "kind: Pod", "c/a.yaml:4", "already on line 2"),
                arguments("c/a.yaml", pod + "a: .inf", "c/a.yaml:4", "no number .inf"),
                arguments(
                        "c/a.yaml",
                        object("Secret", "a") + "stringData: {a: hunter2}",
                        "c/a.yaml:1",
                        "plain-text Secret"),
                arguments("c/a.yaml", object("Secret", "a") + "sops: {version: 3}", "c/a.yaml:1", "not decrypted"),
                arguments("c/a.json", "{\n\"a\": hunter2}", "c/a.json:2", "not valid JSON"),
                arguments("c/a.json", "{\"a\": [1,", "c/a.json:1", "not valid JSON"),
                arguments("c/fleet.yaml", "# for ingot\nhostDefaults: a: hunter2", "c/fleet.yaml:2", "not valid YAML"));
    }

    @ParameterizedTest
    @MethodSource("broken")
    void aBrokenComponentFreezesNoHost(String path, String text, String place, String words) {
        DesiredState state = withFolders("good, c")
                .with("k8s/good/a.yaml", object("Pod", "good"))
                .with("k8s/" + path, text)
                .read();
        assertOneProblem(state, "k8s/" + place + ": ", words);
        assertFalse(state.problems().toString().contains("hunter2"));
        assertHosts(state, Set.of("n1", "n2"), Set.of());
        assertEquals(Map.of(), state.brokenFiles());
        assertEquals(List.of(), state.clusters().get("prod").components());
        assertEquals(Map.of("prod", state.problems().get(0)), state.invalidClusters());
    }

    @Test
    void namingTheWrongFolderHidesNoDocumentOfOurs() {
        DesiredState state =
                withFolders("c").with("k8s/c/n3.yaml", Repo.host(3)).read();
        assertOneProblem(state, "k8s/c/n3.yaml:1: ", "an ingot document is in a component's folder");
        assertHosts(state, Set.of("n1", "n2", "n3"), Set.of());
    }
}
