package ingot.fleet.kinds;

import static ingot.fleet.kinds.FieldTypes.HOST_NAME;
import static ingot.fleet.kinds.FieldTypes.IDENTIFIER;
import static ingot.fleet.kinds.FieldTypes.LINE;
import static ingot.fleet.kinds.FieldTypes.PROSE;
import static ingot.fleet.syntax.Field.optional;
import static ingot.fleet.syntax.Field.required;

import ingot.fleet.read.Kind;
import ingot.fleet.syntax.Field;
import ingot.fleet.syntax.Struct;
import ingot.fleet.syntax.Type;
import ingot.fleet.syntax.Values;

/**
 * Every key that a document of one kind may have. The keys below {@code spec} are declared in {@link HostFields} and
 * the classes like it. Some sections declare theirs beside their checks, as {@link RootDiskReader} does.
 *
 * @param struct the top level of the document
 */
public record Schema(Field<String> name, Field<Values> metadata, Field<Values> spec, Struct struct) {
    public static final String API_VERSION = "ingot/v1";

    private static final Schema HOST = around(
            HOST_NAME,
            required("spec", HostFields.STRUCT, "A machine. The Fleet's hostDefaults fill what is left out."));
    private static final Schema PROFILE =
            around(IDENTIFIER, required("spec", ProfileFields.STRUCT, "What to install."));
    private static final Schema CLUSTER = around(
            HOST_NAME, required("spec", ClusterFields.STRUCT, "A Kubernetes cluster: give kubeadm or external."));
    private static final Schema FLEET = around(
            PROSE, optional("spec", FleetFields.STRUCT, "Settings for all hosts. A repository has at most one Fleet."));
    private static final Schema EXCLUSION = around(
            HOST_NAME,
            optional("spec", ExclusionFields.STRUCT, "Why the host is left out. Deleting the document readmits it."));
    private static final Schema ANSWER =
            around(HOST_NAME, required("spec", AnswerFields.STRUCT, "What to do about a failed host."));
    private static final Schema CONFIRMATION =
            around(PROSE, required("spec", ConfirmationFields.STRUCT, "Releases held actions, once."));

    public static Schema of(Kind kind) {
        return switch (kind) {
            case HOST -> HOST;
            case PROFILE -> PROFILE;
            case CLUSTER -> CLUSTER;
            case FLEET -> FLEET;
            case EXCLUSION -> EXCLUSION;
            case ANSWER -> ANSWER;
            case CONFIRMATION -> CONFIRMATION;
        };
    }

    private static Schema around(Type<String> nameType, Field<Values> spec) {
        Field<String> name =
                required("name", nameType, "Unique within the kind. An Exclusion or an Answer bears its host's name.");
        Field<Values> metadata = required(
                "metadata",
                Struct.of(
                        name,
                        optional("labels", new Type.Ignored(), "Ignored by ingot."),
                        optional("annotations", new Type.Ignored(), "Ignored by ingot.")),
                "The document's name.");
        return new Schema(
                name,
                metadata,
                spec,
                Struct.of(
                        required("apiVersion", LINE, "Always ingot/v1."),
                        required("kind", LINE, "What this document declares."),
                        metadata,
                        spec));
    }
}
