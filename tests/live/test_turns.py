from threading import Event, Thread

from workbench.live.fits.batches import Turns


def taking(turns):
    began = Event()

    def take():
        with turns.taken():
            began.set()

    Thread(target=take, daemon=True).start()
    return began


def test_a_turn_begins_when_the_one_before_has_ended():
    turns = Turns(longest_wait=60)
    with turns.taken():
        began = taking(turns)
        assert not began.wait(0.05)
    assert began.wait(30)


def test_an_endless_turn_holds_nobody_up():
    turns = Turns(longest_wait=0.01)
    with turns.taken():
        assert taking(turns).wait(30)
