package ingot.boot.http;

import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.boot.KeyValues;
import ingot.boot.Order;
import ingot.boot.harness.FakeHosts;
import ingot.boot.harness.ServedFixture;
import ingot.boot.kubeadm.Runs;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Checks that every kind of order can be written. Java 17 has no switch over types that would check it. */
class OrderWriterTest extends ServedFixture {
    @Test
    void everyKindOfOrderHasItsOwnWord() {
        Order.Write write = write(null);
        Map<String, Order> orders = Map.of(
                "wait", new Order.Wait(),
                "write", write,
                "erase", new Order.Wipe(List.of(write.disk()), FakeHosts.MARK),
                "probe", new Order.Probe("api.example.com:6443"),
                "kubeadm", Runs.order(Runs.WORKER, Runs.TOKEN, Map.of()),
                "reset", new Order.Reset("01"),
                "reboot", new Order.Reboot(),
                "poweroff", new Order.PowerOff(),
                "done", new Order.Done(),
                "unknown", new Order.Unknown());
        assertEquals(
                Set.of(Order.class.getPermittedSubclasses()),
                orders.values().stream().map(Order::getClass).collect(toSet()),
                "A new kind of order needs words in OrderWriter and an example in this test");

        var writer = new OrderWriter(new Endpoint("192.0.2.9", 8081, pin()), images, new ImagePaths(key));
        orders.forEach((word, order) -> {
            String reply = writer.render(order, FakeHosts.ATTEMPT, FakeHosts.TOKEN);
            assertEquals(word, KeyValues.parse(reply).one("order"));
        });
    }
}
