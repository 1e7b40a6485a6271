package ingot.fleet.source;

/** A file of the repository, read only when it is needed. */
public interface SourceFile {
    /** Returns an id that is the same for the same content. */
    String id();

    long size();

    /** Returns whether the file is a symbolic link. ingot never follows one. */
    boolean link();

    byte[] bytes();

    /**
     * Returns whether the file comes from the status branch. Nobody reviews that branch, so only the Exclusions and
     * Answers in such a file count.
     */
    default boolean decisionsOnly() {
        return false;
    }
}
