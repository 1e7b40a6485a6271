package ingot.git;

import java.util.Map;
import java.util.Set;

/** Files to write, as UTF-8, and files to delete. Their paths are relative to {@code --path}. */
public record Changes(Map<String, String> written, Set<String> deleted) {
    public boolean isEmpty() {
        return written.isEmpty() && deleted.isEmpty();
    }

    /** Returns a copy that is safe to hand to another thread while the caller goes on changing its collections. */
    public Changes copy() {
        return new Changes(Map.copyOf(written), Set.copyOf(deleted));
    }
}
