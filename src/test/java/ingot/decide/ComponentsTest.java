package ingot.decide;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.status.ClusterChange;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** When a cluster's components are applied. */
class ComponentsTest {
    private final Prod cluster = new Prod();

    private boolean applies() {
        return cluster.decide().chores().values().stream()
                .map(Chore::change)
                .anyMatch(ClusterChange.Apply.class::isInstance);
    }

    @BeforeEach
    void applyTheFirst() {
        assertTrue(applies());
        cluster.applied = "first";
        assertFalse(applies());
    }

    @Test
    void notAgainAfterARestart() {
        cluster.applied = null;
        assertFalse(applies());
    }

    @Test
    void againWhenAChangeThatFailedHalfwayIsReverted() {
        cluster.components = "second";
        assertTrue(applies());
        cluster.applied = null;
        cluster.components = "first";
        assertTrue(applies());
    }

    @Test
    void againWhenAnEarlierChangeEndsLast() {
        cluster.applied = "second";
        assertTrue(applies());
    }
}
