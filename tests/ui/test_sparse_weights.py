from tests.lessons.support import step
from workbench.core.geometry.section import section


def test_l1_is_folded_until_it_is_used_and_then_draws_its_diamond(user):
    assert user.row("model.l1") is None
    user.document.edit_setup("Lasso", {"model.l1": 0.01, "model.l2": 0})
    assert user.settle().type("model.l1", "0.05").fit.descent.objective.penalty.l1 == 0.05
    assert "‖w‖₁ = " in user.everything_said()
    box = user.row("model.optimizer").box
    adam = box.model().item(box.findText("Adam"))
    assert not adam.isEnabled() and "needs a smooth J" in adam.toolTip()


def test_lda_has_a_w_arrow_and_a_cross_section_along_it(start):
    own = step("logistic-or-lda", 1)
    user = start(own.project, own.view)
    assert "w" in user.words().split()
    scene = user.window.workspace.scene()
    cut = section(scene.fit, scene.fit.classifier, scene.axes, scene.view)
    expected = scene.fit.classifier.predict(own.dataset.values).outputs.curves
    assert abs(cut.outputs(cut.places).curves - expected).max() < 1e-12
