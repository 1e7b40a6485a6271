package ingot.fleet;

/**
 * A line of a file in the repository.
 *
 * @param file the path relative to {@code --path}. The path of an included file begins with {@code ../}
 * @param line counted from 1
 */
public record SourceLocation(String file, int line) {
    @Override
    public String toString() {
        return file + ":" + line;
    }
}
