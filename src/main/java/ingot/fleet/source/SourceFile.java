package ingot.fleet.source;

/** A file of the repository, read only when it is needed. */
public interface SourceFile {
    /** Equal for equal content. */
    String id();

    long size();

    /** A symbolic link, which is never followed. */
    boolean link();

    byte[] bytes();

    /** It comes from the status branch, which nobody reviews, so only its Exclusions and Answers count. */
    default boolean decisionsOnly() {
        return false;
    }
}
