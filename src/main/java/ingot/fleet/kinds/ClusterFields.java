package ingot.fleet.kinds;

import static ingot.fleet.kinds.FieldTypes.FLAG;
import static ingot.fleet.kinds.FieldTypes.IDENTIFIER;
import static ingot.fleet.kinds.FieldTypes.LINE;
import static ingot.fleet.syntax.Field.optional;
import static ingot.fleet.syntax.Field.required;

import ingot.fleet.Cluster;
import ingot.fleet.ControlPlane;
import ingot.fleet.syntax.Field;
import ingot.fleet.syntax.KubeFormats;
import ingot.fleet.syntax.Struct;
import ingot.fleet.syntax.Type;
import ingot.fleet.syntax.Type.Choice;
import ingot.fleet.syntax.Type.ListOf;
import ingot.fleet.syntax.Type.Text;
import ingot.fleet.syntax.Values;
import java.util.List;

/** The fields of a Cluster's {@code spec}. */
public final class ClusterFields {
    public static final Field<String> VERSION =
            required("version", new Text<>(KubeFormats::version), "The Kubernetes version, such as \"1.34.3\".");
    public static final Field<String> ENDPOINT = required(
            "endpoint", new Text<>(KubeFormats::endpoint), "HOST[:PORT] of the API; the port is 6443 by default.");
    public static final Field<String> CONFIG =
            optional("config", LINE, "A file of kubeadm configuration, merged into what ingot generates.");
    static final Field<String> PKI =
            optional("pki", IDENTIFIER, "A secret with the authorities of a cluster that exists already.");
    static final Field<Values> KUBEADM = optional(
            "kubeadm", Struct.of(VERSION, ENDPOINT, CONFIG, PKI), "A cluster that ingot brings up with kubeadm.");
    static final Field<String> KUBECONFIG = required("kubeconfig", IDENTIFIER, "A secret with its kubeconfig.");
    static final Field<ControlPlane.Join> JOIN = optional(
            "join",
            Choice.of(ControlPlane.Join.class),
            "With kubeadm, the default, ingot joins each host. With self, the image or its user data does.");
    static final Field<List<String>> REQUESTORS = optional(
            "requestors",
            new ListOf<>(LINE),
            "With join: self, the users whose request for a joining host's first certificate is approved.");
    static final Field<Values> EXTERNAL = optional(
            "external",
            Struct.of(KUBECONFIG, JOIN, REQUESTORS),
            "A cluster that is run elsewhere, and takes workers only.");

    static final Field<String> GATE_API =
            required("apiVersion", new Text<>(KubeFormats::apiVersion), "The object's apiVersion.");
    static final Field<String> GATE_KIND = required("kind", new Text<>(KubeFormats::kind), "The object's kind.");
    static final Field<String> NAMESPACE =
            optional("namespace", new Text<>(KubeFormats::namespace), "The object's namespace, if its kind has one.");
    static final Field<String> NAME = required("name", new Text<>(KubeFormats::objectName), "The object's name.");
    static final Field<String> CONDITION = required("condition", LINE, "The type of the condition, such as Available.");
    static final Field<String> STATUS = optional(
            "status",
            new Text<>(KubeFormats::conditionStatus),
            "The status that the condition must have; True by default.");
    static final Field<Boolean> OPTIONAL =
            optional("optional", FLAG, "Passes the gate if its object doesn't exist once the others pass.");
    static final Field<List<Values>> READY_WHEN = optional(
            "readyWhen",
            new ListOf<>(Struct.of(GATE_API, GATE_KIND, NAMESPACE, NAME, CONDITION, STATUS, OPTIONAL)),
            "Gates that must pass for the cluster to be Ready.");

    static final Field<List<String>> COMPONENTS =
            optional("components", new ListOf<>(LINE), "Folders of manifests, applied in order.");
    static final Field<Integer> MAX_UNAVAILABLE =
            optional("maxUnavailable", new Type.Whole(1), "How many members may be down in a roll; 1 by default.");

    static final Field<Cluster.OnData> EMPTY_DIR = optional(
            "emptyDir",
            Choice.of(Cluster.OnData.class),
            "For pods with an emptyDir on disk, other than a Deployment's. With delete, that data is LOST.");
    static final Field<Cluster.OnData> BARE_PODS = optional(
            "barePods", Choice.of(Cluster.OnData.class), "For pods without a controller. With delete, they are LOST.");
    static final Field<Cluster.OnData> LOCAL_VOLUMES = optional(
            "localVolumes",
            Choice.of(Cluster.OnData.class),
            "For volumes that live on a host that is wiped. With delete, their data is LOST.");
    static final Field<Values> DRAIN = optional(
            "drain",
            Struct.of(EMPTY_DIR, BARE_PODS, LOCAL_VOLUMES),
            "What a drain does with data that it would destroy: hold, the default, waits for a confirmation.");

    public static final Struct STRUCT = Struct.of(KUBEADM, EXTERNAL, COMPONENTS, READY_WHEN, MAX_UNAVAILABLE, DRAIN);

    private ClusterFields() {}
}
