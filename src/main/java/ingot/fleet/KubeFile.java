package ingot.fleet;

import java.util.Locale;
import java.util.function.Consumer;

/** Hands out the documents of a file that is meant for Kubernetes. */
final class KubeFile {
    private KubeFile() {}

    static boolean isJson(String path) {
        return path.toLowerCase(Locale.ROOT).endsWith(".json");
    }

    /** Empty documents are left out. A {@link Refusal}, also one from {@code reader}, costs one document. */
    static void each(String path, String text, Findings findings, Consumer<Node.Mapping> reader) {
        reporting(path, findings, () -> {
            if (isJson(path)) {
                for (Node root : KubeJson.read(text)) reporting(path, findings, () -> offer(root, reader));
            } else {
                for (Chunk chunk : Chunk.split(text))
                    reporting(path, findings, () -> offer(Composer.flawless(chunk, Composer.Limits.MANIFEST), reader));
            }
        });
    }

    static void offer(Node root, Consumer<Node.Mapping> reader) {
        if (KubeJson.empty(root)) return;
        if (!(root instanceof Node.Mapping mapping)) {
            throw new Refusal(root.line(), "this is not a Kubernetes object; write a mapping with apiVersion and kind");
        }
        reader.accept(mapping);
    }

    private static void reporting(String path, Findings findings, Runnable step) {
        try {
            step.run();
        } catch (Refusal e) {
            findings.error(new Place(path, e.line), e.why);
        }
    }
}
