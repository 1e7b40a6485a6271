package ingot.decide.cluster.kubeadm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import ingot.decide.cluster.ClusterHost;
import ingot.decide.cluster.ClusterTask;
import ingot.decide.harness.SampleCluster;
import ingot.status.Finding;
import ingot.status.Reason;
import ingot.status.cluster.ClusterChange;
import ingot.status.cluster.ClusterRecord.PendingCsr;
import ingot.status.cluster.ClusterView.Csr;
import ingot.status.host.Membership.Step;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Tests which requests of kubelets are approved, and what the status says about the others. */
class CsrApprovalTest {
    private static final String APPROVED = "approved";
    private static final String OWN_TOKEN = "system:bootstrap:" + ClusterHost.tokenId(SampleCluster.RUN);
    private static final String NO_WINDOW = "The request's token does not belong to a host that is joining now.";
    private static final String STRANGER = "The requestor is not a host of this cluster.";
    private static final String OTHER_USAGES = "The request asks for other usages than a kubelet's.";
    private static final String OTHER_GROUPS = "The request asks for other groups than system:nodes.";
    private static final String NO_SANS =
            "The request asks for alternative names, which a client certificate may not have.";
    private static final String ONLY_THE_NODE = "Only the Node itself may ask for its serving certificate.";
    private static final String HANDS_OFF = "a is paused, invalid or no longer declared in this cluster.";

    /** The request that a healthy kubelet of the host makes, until a test changes a field. */
    private static final class Request {
        final SampleCluster cluster = new SampleCluster();
        String user;
        List<String> groups;
        List<String> commonNames = List.of("system:node:a");
        List<String> organisations = List.of("system:nodes");
        List<String> names;
        List<String> addresses;
        boolean otherNames;
        Set<String> usages;
        String flaw;
        boolean approved;

        Request(boolean serving, Consumer<Request> change) {
            user = serving ? "system:node:a" : OWN_TOKEN;
            groups = serving ? List.of("system:nodes") : List.of("system:bootstrappers", ClusterChange.TOKEN_GROUP);
            names = serving ? List.of("a") : List.of();
            addresses = serving ? List.of("192.0.2.11") : List.of();
            usages = Set.of("digital signature", serving ? "server auth" : "client auth");
            cluster.step = serving ? Step.JOINED : Step.JOINING;
            cluster.lingering = Set.of("uid-1");
            change.accept(this);
            cluster.csrs = List.of(new Csr(
                    "csr-1",
                    "uid-1",
                    serving,
                    user,
                    groups,
                    commonNames,
                    organisations,
                    names,
                    addresses,
                    otherNames,
                    usages,
                    flaw,
                    approved,
                    Instant.EPOCH));
        }

        /** Returns whether the request is approved, why it is pending, or both. */
        List<String> verdicts() {
            List<String> verdicts = new ArrayList<>();
            if (cluster.decide()
                    .tasks()
                    .containsValue(new ClusterTask.Harmless(new ClusterChange.Approve("csr-1", "uid-1"))))
                verdicts.add(APPROVED);
            cluster.record.pendingCsrs().stream().map(PendingCsr::why).forEach(verdicts::add);
            return verdicts;
        }
    }

    private static Arguments row(String what, Consumer<Request> change, String verdict) {
        return arguments(what, change, verdict);
    }

    private static String undeclared(String name) {
        return "The request asks for " + name + ", which a does not declare.";
    }

    private static String misnamed(String names) {
        return "The request asks for the name " + names + ", and a may only be system:node:a.";
    }

    static Stream<Arguments> clients() {
        return Stream.of(
                row("its own token and name, with an ECDSA key", r -> {}, APPROVED),
                row(
                        "with an RSA key",
                        r -> r.usages = Set.of("digital signature", "key encipherment", "client auth"),
                        APPROVED),
                row("another token", r -> r.user = "system:bootstrap:abcdef", NO_WINDOW),
                row("before its join", r -> r.cluster.step = Step.FIT, NO_WINDOW),
                row("after kubeadm has ended", r -> r.cluster.step = Step.REGISTERED, NO_WINDOW),
                row("excluded during its join", r -> r.cluster.excluded = true, NO_WINDOW),
                row("paused during its join", r -> r.cluster.state = "paused", NO_WINDOW),
                row("a user", r -> r.user = "kubernetes-admin", STRANGER),
                row(
                        "its token's id in another group",
                        r -> r.groups = List.of("system:bootstrappers"),
                        "The request's token is not one of ingot's."),
                row("another name", r -> r.commonNames = List.of("system:node:ab"), misnamed("system:node:ab")),
                row(
                        "a second name",
                        r -> r.commonNames = List.of("system:node:a", "admin"),
                        misnamed("system:node:a, admin")),
                row("a second group", r -> r.organisations = List.of("system:nodes", "system:masters"), OTHER_GROUPS),
                row("no group", r -> r.organisations = List.of(), OTHER_GROUPS),
                row("a DNS name, even its own", r -> r.names = List.of("a"), NO_SANS),
                row("an address, even its own", r -> r.addresses = List.of("192.0.2.11"), NO_SANS),
                row("a URI", r -> r.otherNames = true, NO_SANS),
                row(
                        "both usages",
                        r -> r.usages = Set.of("digital signature", "client auth", "server auth"),
                        OTHER_USAGES),
                row("no signature", r -> r.usages = Set.of("client auth"), OTHER_USAGES),
                row("a flaw", r -> r.flaw = "The request's signature is wrong.", "The request's signature is wrong."),
                row(
                        "a renewal",
                        r -> r.user = "system:node:a",
                        "The request is a renewal, which Kubernetes approves through the role selfnodeclient."));
    }

    static Stream<Arguments> servers() {
        return Stream.of(
                row("its name and address", r -> {}, APPROVED),
                row(
                        "with an RSA key",
                        r -> r.usages = Set.of("digital signature", "key encipherment", "server auth"),
                        APPROVED),
                row("its name in its domain", r -> r.names = List.of("a", "A.rack.test"), APPROVED),
                row("only its address", r -> r.names = List.of(), APPROVED),
                row("while kubeadm still runs", r -> r.cluster.step = Step.JOINING, APPROVED),
                row(
                        "a Node of its name before it has joined",
                        r -> r.cluster.step = Step.PREPARING,
                        "a has not joined."),
                row(
                        "a name that begins as its own",
                        r -> r.names = List.of("a", "auth.rack.test"),
                        undeclared("auth.rack.test")),
                row("its name in another domain", r -> r.names = List.of("a.other.test"), undeclared("a.other.test")),
                row("a wildcard", r -> r.names = List.of("*.rack.test"), undeclared("*.rack.test")),
                row(
                        "a second address",
                        r -> r.addresses = List.of("192.0.2.11", "192.0.2.110"),
                        undeclared("192.0.2.110")),
                row(
                        "an email address",
                        r -> r.otherNames = true,
                        "The request asks for a name that is neither a DNS name nor an address."),
                row("no name", r -> r.names = r.addresses = List.of(), "The request asks for no name."),
                row("another Node's name", r -> r.commonNames = List.of("system:node:b"), misnamed("system:node:b")),
                row("asked by another Node", r -> r.user = "system:node:b", STRANGER),
                row("asked by a user of its name", r -> r.groups = List.of("system:authenticated"), ONLY_THE_NODE),
                row(
                        "asked by its token",
                        r -> {
                            r.user = OWN_TOKEN;
                            r.cluster.step = Step.JOINING;
                        },
                        ONLY_THE_NODE),
                row("a client's usages", r -> r.usages = Set.of("digital signature", "client auth"), OTHER_USAGES),
                row("excluded", r -> r.cluster.excluded = true, "a is excluded."),
                row("paused", r -> r.cluster.state = "paused", HANDS_OFF),
                row(
                        "approved and not signed",
                        r -> r.approved = true,
                        "The request is approved, but has not been signed. Check the controller manager."));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("clients")
    void judgesAClientRequest(String what, Consumer<Request> change, String verdict) {
        assertEquals(List.of(verdict), new Request(false, change).verdicts());
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("servers")
    void judgesAServingRequest(String what, Consumer<Request> change, String verdict) {
        assertEquals(List.of(verdict), new Request(true, change).verdicts());
    }

    @Test
    void listsARequestOnlyOnceItLingersAndThenThroughARestart() {
        var request = new Request(true, r -> r.user = "system:node:b");
        request.cluster.lingering = Set.of();
        assertEquals(List.of(), request.verdicts());
        request.cluster.lingering = Set.of("uid-1");
        assertEquals(List.of(STRANGER), request.verdicts());
        request.cluster.lingering = Set.of();
        assertEquals(List.of(STRANGER), request.verdicts());
    }

    @Test
    void showsARefusedApprovalAndAsksAgain() {
        var request = new Request(false, r -> r.cluster.refusals = Map.of("approve uid-1", "It is forbidden."));
        assertEquals(List.of(APPROVED, "It is forbidden."), request.verdicts());
    }

    @Test
    void onlyItsOwnTokensRequestHoldsUpAHost() {
        SampleCluster own = new Request(false, r -> r.commonNames = List.of("system:node:localhost")).cluster;
        assertEquals(
                new Finding(
                        Reason.CSR_PENDING,
                        "The host's certificate request csr-1 is pending. " + misnamed("system:node:localhost")),
                own.decide().state().obstacles().get("a"));
        SampleCluster other = new Request(false, r -> r.user = "system:bootstrap:abcdef").cluster;
        assertFalse(other.decide().state().obstacles().containsKey("a"));
    }
}
