package ingot.fleet.syntax;

import ingot.fleet.SourceLocation;
import java.util.Locale;
import java.util.function.Consumer;

/** Hands out the documents of a file that is meant for Kubernetes. */
public final class KubeFile {
    private KubeFile() {}

    public static boolean isJson(String path) {
        return path.toLowerCase(Locale.ROOT).endsWith(".json");
    }

    /** Empty documents are left out. A {@link InvalidValue}, also one from {@code reader}, costs one document. */
    public static void each(String path, String text, DocumentProblems problems, Consumer<Node.Mapping> reader) {
        reporting(path, problems, () -> {
            if (isJson(path)) {
                for (Node root : KubeJson.read(text)) reporting(path, problems, () -> offer(root, reader));
            } else {
                for (DocumentText chunk : DocumentText.split(text))
                    reporting(
                            path,
                            problems,
                            () -> offer(NodeComposer.flawless(chunk, NodeComposer.Limits.MANIFEST), reader));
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
