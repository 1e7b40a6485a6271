package ingot.git;

import java.util.Map;
import java.util.Set;

/** Files to write, as UTF-8, and files to delete. Paths are from {@code --path}. */
public record Changes(Map<String, String> written, Set<String> deleted) {
    public boolean isEmpty() {
        return written.isEmpty() && deleted.isEmpty();
    }

    /** For another thread, since the caller may go on changing its collections. */
    public Changes copy() {
        return new Changes(Map.copyOf(written), Set.copyOf(deleted));
    }
}
