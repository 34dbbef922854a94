//! A replay on a page. Its data goes into an attribute, so no user's text ever meets a script.

use maud::{Markup, html};

use super::Replay;
use crate::words::printable;

/// With JavaScript, it opens at `first_step`.
pub fn render(replay: &Replay, first_step: usize) -> Markup {
    let Replay {
        summary,
        last_step,
        marks,
        scene,
        ..
    } = replay;
    let place = |step: usize| {
        format!(
            "left: {:.2}%",
            100.0 * step as f64 / (*last_step).max(1) as f64
        )
    };
    html! {
        div.replay tabindex="0" data-scene=(scene.assets().name) data-steps=(scene.data()) {
            p.summary { (printable(summary)) }
            div.stage { (scene.picture()) }
            div.controls hidden {
                div.timeline aria-hidden="true" {
                    @for mark in marks {
                        i.grave[mark.is_grave] data-step=(mark.step) style=(place(mark.step))
                            title=(printable(&mark.text)) {}
                    }
                }
                input type="range" min="0" max=(last_step) value=(first_step) aria-label="Move"
                    autocomplete="off";
                button.back type="button" aria-label="One move back" { "‹" }
                button.play type="button" { "Play" }
                button.forward type="button" aria-label="One move on" { "›" }
                p.status aria-live="polite" {}
                span.note { "← → step, space plays" @if !marks.is_empty() { ", n and p go to marks" } }
            }
            @if !marks.is_empty() {
                ul.marks {
                    @for mark in marks {
                        li.grave[mark.is_grave] data-step=(mark.step) { (printable(&mark.text)) }
                    }
                }
            }
        }
    }
}
