package ingot.bmc.redfish;

import java.time.Duration;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;

/**
 * The timeouts and pauses of a Redfish driver.
 *
 * @param request the limit for one request
 * @param call the limit for a whole call, including its wait behind earlier calls
 * @param pause the wait before asking again after a server error, or about a task
 */
record RedfishTiming(Duration request, Duration call, Duration pause, InstantSource clock) {
    private static final Duration LONGEST_CONNECT = Duration.ofSeconds(30);

    static RedfishTiming of(Duration request) {
        // A call has time for one read that is lost three times, two slow reads, and a hundred reads of 0.3 s each.
        return new RedfishTiming(
                request, request.multipliedBy(5).plusSeconds(30), request.dividedBy(10), InstantSource.system());
    }

    /** Returns how long an upload may make no progress. A BMC may stop reading while it erases its storage. */
    Duration stall() {
        return request.multipliedBy(4);
    }

    /** Returns how long a BMC may take to answer once it has all of an update. Some check the file first. */
    Duration verdict() {
        return request.multipliedBy(20);
    }

    Duration connect() {
        return Collections.min(List.of(request, LONGEST_CONNECT));
    }
}
