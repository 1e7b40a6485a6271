package ingot.simulation.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import ingot.simulation.story.HostScene;
import ingot.simulation.world.Server;
import ingot.simulation.world.Terms;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each running host counts towards {@code confirmAbove}, which is 2 here, with the push that asks for its stop. */
class ConfirmAboveTest extends HostScene {

    @Test
    void aHostThatWasOffBeforeItsPauseCountsWhileItsBmcIsSilent() {
        declare(3, wish -> {});
        declare(wish -> wish.power = "off");
        declare(wish -> wish.state = "paused");
        technician.switchOn(server);
        world.settle();
        server.deadBmc = true;
        push(3, wish -> {
            wish.state = "active";
            wish.power = "off";
        });
        world.clock.run(25_000);
        person.change(terms -> terms.maxUnavailable++);
        world.clock.run(90_000);
        server.deadBmc = false;
        world.settle();
        assertEquals(3, running());
    }

    @Test
    void aMachineThatIngotStartedBeforeAPauseCountsAsRunning() {
        server.disks[0] = Server.Content.DATA;
        server.noLink = true;
        inUse(world.servers.get(1));
        inUse(world.servers.get(2));
        push(3, wish -> {
            wish.takeover = true;
            wish.hint = Wish.Hint.SERIAL;
            if (wish.bmcOf > 0) wish.state = "paused";
        });
        await(() -> server.running != null);
        declare(wish -> wish.state = "paused");
        server.noLink = false;
        declare(3, wish -> wish.state = "active");
        assertSame(Server.Content.DATA, server.disks[0]);
    }

    @Test
    void anEditThatIsUndoneWhileTheDiskIsFullAsksForNoNewStop() {
        person.terms.windows = List.of(new Terms.Window(60, 90));
        declare(3, wish -> {});
        declare(wish -> wish.power = "off");
        world.daemon().data.full = true;
        person.change(terms -> terms.maxUnavailable++);
        world.clock.run(World.MINUTE);
        push(3, wish -> wish.power = "on");
        world.clock.run(World.MINUTE);
        push(3, wish -> wish.power = "off");
        world.clock.run(World.MINUTE);
        world.daemon().data.full = false;
        untilMinute(75);
        assertEquals(0, running());
    }

    @Test
    void anErasedHostThatIsDeclaredOffHoldsUpNoOther() {
        declare(3, wish -> {});
        declare(wish -> wish.state = "retired");
        confirm();
        declare(wish -> {
            wish.state = "active";
            wish.power = "off";
        });
        declare(3, wish -> {
            if (wish.bmcOf > 0) wish.reinstall = 1;
        });
        assertEquals(2, world.servers.get(1).installs, this::log);
    }

    @Test
    void aHostThatWasOffBeforeItsPauseIsHeldWithTheOthers() {
        declare(4, wish -> {});
        declare(wish -> wish.power = "off");
        declare(wish -> wish.state = "paused");
        technician.switchOn(server);
        world.settle();
        declare(4, wish -> {
            wish.state = "active";
            wish.power = "off";
        });
        assertEquals(4, running(), this::log);
    }

    @Test
    void aMachineThatIngotStartedBeforeAnOutageCountsAsRunning() {
        person.confirmAbove = 0;
        server.disks[0] = Server.Content.DATA;
        server.noLink = true;
        push(1, wish -> {
            wish.takeover = true;
            wish.hint = Wish.Hint.SERIAL;
        });
        await(() ->
                world.latest.get("host-0") != null && world.latest.get("host-0").failure() != null);
        world.daemon().pause(10 * World.MINUTE);
        server.noLink = false;
        world.clock.run(11 * World.MINUTE);
        world.settle();
        assertSame(Server.Content.DATA, server.disks[0], this::log);
    }
}
