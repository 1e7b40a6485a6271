package ingot.fleet;

/** Where a document stands: a path from {@code --path}, which begins with ../ if it is included, and a line counted from 1. */
public record SourceLocation(String file, int line) {
    @Override
    public String toString() {
        return file + ":" + line;
    }
}
