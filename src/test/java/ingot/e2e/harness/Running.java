package ingot.e2e.harness;

import java.util.List;

/** A daemon that a test has started. Closing it twice does no harm. */
public interface Running extends AutoCloseable {
    /** What it has logged so far, line by line. */
    List<String> log();

    default boolean said(String words) {
        return log().stream().anyMatch(line -> line.contains(words));
    }

    @Override
    void close();
}
