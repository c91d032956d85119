//! The rows for the browser.

use keywright_e2e::{Browser, Result, Tab};

use crate::Subject;

const LOADS: usize = 3;
const ROUNDS: usize = 20;
const OPEN_QUERY: &str = "[aria-label=View] button:last-child";

pub const ROWS: [Row; 9] = [
    Row { name: "Cold load to the first items", kind: Kind::ColdLoad },
    Row {
        name: "Keystroke in a key template to redrawn grid",
        kind: Kind::Frame(Step {
            click: None,
            action: "const entity = find('.grid-entity').textContent;
                type(`.chart [aria-label='SK of ${entity}']`, `${entity}#${round % 2 ? '' : 'x'}{id}`)",
        }),
    },
    Row {
        name: "Keystroke that replaces every row in view",
        kind: Kind::Frame(Step {
            click: None,
            action: "type('[aria-label=\"PK of E0\"]', `${round % 2 ? 'OWNER' : 'OWNE'}#{owner}`)",
        }),
    },
    Row { name: "Keystroke in a key template to verdicts", kind: Kind::Verdicts },
    Row {
        name: "Scrolling 120 pixels",
        kind: Kind::Frame(Step {
            click: None,
            action: "find('.grid').scrollTop += 120; find('.grid').dispatchEvent(new Event('scroll'))",
        }),
    },
    Row {
        name: "Query of a collection in view, up to drawing",
        kind: Kind::Script(Step {
            click: Some(OPEN_QUERY),
            action: "type('#query-key-1', round % 2 ? 'E' : 'E1')",
        }),
    },
    Row {
        name: "Query of another collection, drawn",
        kind: Kind::Frame(Step {
            click: Some(OPEN_QUERY),
            action: "type('#query-key-0', `OWNER#u${round + 2}`)",
        }),
    },
    Row {
        name: "Editing one record",
        kind: Kind::Frame(Step {
            click: None,
            action: "find('[data-name=total]').click(); await settled(); type('.cell-input', `${2000 + round}`); find('.cell-input').blur()",
        }),
    },
    Row {
        name: "Switching between table and index",
        kind: Kind::Frame(Step {
            click: None,
            action: "find('.centre-accesses [aria-pressed=false]').click()",
        }),
    },
];

pub struct Row {
    pub name: &'static str,
    kind: Kind,
}

enum Kind {
    /// From navigation, with an empty cache, to the frame that has the first row.
    ColdLoad,
    /// The app's own work: from the action until the page's elements are up to date.
    Script(Step),
    /// The same, and the browser's layout and painting of that frame.
    Frame(Step),
    /// From a keystroke until the outline has its new verdicts, the wait for a frame included.
    Verdicts,
}

struct Step {
    /// What to click once, beforehand.
    click: Option<&'static str>,
    /// JavaScript that must change what the grid says. It can use the names in [`TIMER`].
    action: &'static str,
}

/// Times the action with all that it sets off, and the next frame from its start to the end of
/// painting. The idle wait for that frame is left out.
const TIMER: &str = "async round => {
    const find = selector => document.querySelector(selector);
    const type = (selector, text) => { find(selector).focus(); find(selector).select(); document.execCommand('insertText', false, text); };
    const settled = async () => { for (let tick = 0; tick < 1000; tick++) await null; };
    await new Promise(resolve => setTimeout(resolve, 100));
    const before = find('.grid').textContent, painted = new MessageChannel();
    let frameStart;
    requestAnimationFrame(() => { frameStart = performance.now(); painted.port2.postMessage(0); });
    const start = performance.now();
    ACTION;
    await settled();
    const script = performance.now() - start;
    await new Promise(resolve => painted.port1.onmessage = resolve);
    const frame = performance.now() - frameStart;
    if (find('.grid').textContent === before) throw new Error(`round ${round} changed nothing`);
    return [script, script + frame];
}";

/// Takes the identity out of one entity's key or puts it back, which turns the verdicts on its patterns.
const VERDICTS: &str = "async round => {
    const tally = document.querySelector('.tally'), input = document.querySelector('[aria-label=\"SK of E0\"]');
    const until = isDone => new Promise(resolve => {
        const observer = new MutationObserver(() => isDone() && resolve(observer.disconnect()));
        isDone() ? resolve() : observer.observe(tally, { attributes: true, characterData: true, subtree: true });
    });
    await until(() => tally.ariaBusy === 'false');
    await new Promise(resolve => setTimeout(resolve, 100));
    const proved = () => document.querySelectorAll('.outline .verdict.good').length;
    const before = proved(), start = performance.now();
    input.focus(); input.select();
    document.execCommand('insertText', false, round % 2 ? 'E0#{id}' : 'E0#{at}');
    await until(() => tally.ariaBusy === 'true');
    await until(() => tally.ariaBusy === 'false');
    for (let tick = 0; tick < 1000; tick++) await null;
    const time = performance.now() - start;
    if (proved() === before) throw new Error(`round ${round} changed no verdict`);
    return time;
}";

const FIRST_ROW: &str = "async () => {
    while (!document.querySelector('.grid-line')) await new Promise(requestAnimationFrame);
    return performance.now();
}";

impl Row {
    pub async fn measure(&self, browser: &Browser, subject: &Subject) -> Result<Vec<f64>> {
        let mut times = Vec::new();
        if let Kind::Verdicts = self.kind {
            let (tab, _) = open(browser, subject).await?;
            for round in 0..ROUNDS {
                times.push(tab.evaluate(VERDICTS, Some(&round)).await?);
            }
            tab.close().await?;
            return Ok(times);
        }
        let (Kind::Script(step) | Kind::Frame(step)) = &self.kind else {
            for _ in 0..LOADS {
                let (tab, time) = open(browser, subject).await?;
                times.push(time);
                tab.close().await?;
            }
            return Ok(times);
        };
        let (tab, _) = open(browser, subject).await?;
        if let Some(selector) = step.click {
            tab.locator(selector).click(None).await?;
        }
        let timer = TIMER.replace("ACTION", step.action);
        for round in 0..ROUNDS {
            let [script, frame]: [f64; 2] = tab.evaluate(&timer, Some(&round)).await?;
            times.push(if matches!(self.kind, Kind::Script(_)) { script } else { frame });
        }
        tab.close().await?;
        Ok(times)
    }
}

async fn open(browser: &Browser, subject: &Subject) -> Result<(Tab, f64)> {
    let tab = browser.open(&subject.link).await?;
    let time = tab.evaluate::<(), f64>(FIRST_ROW, None).await?;
    Ok((tab, time))
}
