package ingot.fleet.read;

import static java.util.Objects.requireNonNull;

import ingot.fleet.Problem;
import ingot.fleet.kinds.HostFields;
import ingot.fleet.kinds.ProfileFields;
import ingot.fleet.source.RevisionFiles;
import ingot.fleet.source.SourceFile;
import ingot.fleet.syntax.DocumentText;
import ingot.fleet.syntax.Formats;
import ingot.fleet.syntax.InvalidValue;
import ingot.fleet.syntax.Node;
import ingot.fleet.syntax.NodeComposer;
import ingot.fleet.syntax.Struct;
import ingot.fleet.syntax.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Reads other programs' files, and checks their values, by the rules that hold for ours. */
public final class ForeignYaml {
    public static final int MAX_BYTES = RevisionFiles.MAX_YAML_BYTES;

    private ForeignYaml() {}

    /** Says what is wrong, in words that follow the name of the file or field. It quotes no value. */
    public static final class Unfit extends Exception {
        public final String why;

        private Unfit(InvalidValue refusal) {
            // In a table with a shifted column, any value may be a password.
            why = refusal.why.replaceFirst("can't be '[^']*'", "is not valid");
        }
    }

    /** UTF-8, or UTF-16 with a byte order mark; the result has LF line ends. */
    public static String text(SourceFile file) throws Unfit {
        try {
            return RevisionFiles.text(file, MAX_BYTES);
        } catch (InvalidValue e) {
            throw new Unfit(e);
        }
    }

    /** The documents that can be read without doubt. Each of the others is one problem. */
    public static List<Node> documents(String path, String text, Consumer<Problem> problems) {
        List<Node> documents = new ArrayList<>();
        Consumer<InvalidValue> report = refusal -> problems.accept(new Problem(path, refusal.line, refusal.why, false));
        try {
            for (DocumentText chunk : DocumentText.split(text)) {
                try {
                    documents.add(NodeComposer.flawless(chunk, NodeComposer.Limits.MANIFEST));
                } catch (InvalidValue e) {
                    report.accept(e);
                }
            }
        } catch (InvalidValue e) {
            report.accept(e);
        }
        return documents;
    }

    /** The typed value of a field of a Host's spec, such as {@code bmc.address}. */
    public static Object hostValue(String path, String text) throws Unfit {
        return value(HostFields.STRUCT, path, text);
    }

    public static Object profileValue(String path, String text) throws Unfit {
        return value(ProfileFields.STRUCT, path, text);
    }

    public static boolean hostHas(String section, String key) {
        return requireNonNull(HostFields.STRUCT.fields().get(section)).type() instanceof Struct struct
                && struct.fields().containsKey(key);
    }

    public static boolean isHostName(String text) {
        return Formats.isHostName(text);
    }

    private static Object value(Struct spec, String path, String text) throws Unfit {
        Type<?> type = spec;
        for (String key : path.split("\\.", -1))
            type = requireNonNull(((Struct) type).fields().get(key)).type();
        try {
            return requireNonNull(((Type.Leaf<?>) type).parse(text.strip()));
        } catch (InvalidValue e) {
            throw new Unfit(e);
        }
    }
}
