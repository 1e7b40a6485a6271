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

/** Reads other programs' files, and checks their values, by the same rules as ingot's own. The importer uses this. */
public final class ForeignYaml {
    public static final int MAX_BYTES = RevisionFiles.MAX_YAML_BYTES;

    private ForeignYaml() {}

    /**
     * Reports a bad file or value. {@code why} is worded to follow the name of the file or field, and quotes no value.
     */
    public static final class Unfit extends Exception {
        public final String why;

        private Unfit(InvalidValue invalid) {
            // In a table with a shifted column, any value may be a password.
            why = invalid.why.replaceFirst("can't be '[^']*'", "is not valid");
        }
    }

    /** Returns the text of a file in UTF-8, or in UTF-16 with a byte order mark. The result has LF line ends. */
    public static String text(SourceFile file) throws Unfit {
        try {
            return RevisionFiles.text(file, MAX_BYTES);
        } catch (InvalidValue e) {
            throw new Unfit(e);
        }
    }

    /** Returns the documents that parse without a flaw, and reports one problem for each of the others. */
    public static List<Node> documents(String path, String text, Consumer<Problem> problems) {
        List<Node> documents = new ArrayList<>();
        Consumer<InvalidValue> report = invalid -> problems.accept(new Problem(path, invalid.line, invalid.why, false));
        try {
            for (DocumentText source : DocumentText.split(text)) {
                try {
                    documents.add(NodeComposer.flawless(source, NodeComposer.Limits.MANIFEST));
                } catch (InvalidValue e) {
                    report.accept(e);
                }
            }
        } catch (InvalidValue e) {
            report.accept(e);
        }
        return documents;
    }

    /** Parses text as the value of a field in a Host's spec, such as {@code bmc.address}. */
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
        if (type instanceof Type.OneOrList<?> list) type = list.item();
        try {
            return requireNonNull(((Type.Leaf<?>) type).parse(text.strip()));
        } catch (InvalidValue e) {
            throw new Unfit(e);
        }
    }
}
