package ingot.fleet.syntax;

import ingot.fleet.SourceLocation;
import java.util.Locale;
import java.util.function.Consumer;

/** Splits a YAML or JSON file that is meant for Kubernetes into its objects. */
public final class KubeFile {
    private KubeFile() {}

    public static boolean isJson(String path) {
        return path.toLowerCase(Locale.ROOT).endsWith(".json");
    }

    /**
     * Passes each document that is not empty to {@code reader}. An {@link InvalidValue}, whether from the parser or
     * from {@code reader}, becomes an error in {@code problems}, and spoils only its own YAML document.
     */
    public static void each(String path, String text, DocumentProblems problems, Consumer<Node.Mapping> reader) {
        reporting(path, problems, () -> {
            if (isJson(path)) {
                for (Node root : KubeJson.read(text)) reporting(path, problems, () -> offer(root, reader));
            } else {
                for (DocumentText source : DocumentText.split(text))
                    reporting(
                            path,
                            problems,
                            () -> offer(NodeComposer.flawless(source, NodeComposer.Limits.MANIFEST), reader));
            }
        });
    }

    public static void offer(Node root, Consumer<Node.Mapping> reader) {
        if (KubeJson.empty(root)) return;
        if (!(root instanceof Node.Mapping mapping)) {
            throw new InvalidValue(
                    root.line(), "this is not a Kubernetes object; write a mapping with apiVersion and kind");
        }
        reader.accept(mapping);
    }

    private static void reporting(String path, DocumentProblems problems, Runnable step) {
        try {
            step.run();
        } catch (InvalidValue e) {
            problems.error(new SourceLocation(path, e.line), e.why);
        }
    }
}
