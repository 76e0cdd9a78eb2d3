// Generated from client/ by scripts/build-client.mjs.
window.__ModuleLoader__.load({ id: "dsh-prompt-file-injector", factory(require) {
const module = { exports: {} };
const BUNDLED_CSS = "/* client/ui/controls.css */\n[class*=pfi-] {\n  box-sizing: border-box;\n  --pfi-muted: var(--dsw-alias-label-secondary);\n  --pfi-tone-text: color-mix(in srgb, var(--pfi-tone) 60%, var(--dsw-alias-label-primary));\n  --pfi-danger-text: color-mix(in srgb, var(--dsw-alias-state-error-primary) 70%, var(--dsw-alias-label-primary));\n}\n[class*=pfi-][data-tone=neutral] {\n  --pfi-tone: var(--dsw-alias-label-tertiary);\n}\n[class*=pfi-][data-tone=info] {\n  --pfi-tone: var(--dsw-alias-state-business-primary);\n}\n[class*=pfi-][data-tone=success] {\n  --pfi-tone: var(--dsw-alias-state-success-primary);\n}\n[class*=pfi-][data-tone=warning] {\n  --pfi-tone: var(--dsw-alias-state-warn-label);\n}\n[class*=pfi-][data-tone=danger] {\n  --pfi-tone: var(--dsw-alias-state-error-primary);\n}\n:is(.pfi-button, .pfi-icon-button, .pfi-switch, .pfi-help, .pfi-code-block, .pfi-check input, .pfi-select select, .pfi-fold > button):focus-visible,\n.pfi-segmented input:focus-visible + span {\n  outline: var(--dsw-focus-ring-width, 2px) solid var(--dsw-alias-state-business-primary);\n  outline-offset: 1px;\n}\n.pfi-icon {\n  flex: none;\n  fill: none;\n  stroke: currentColor;\n  stroke-width: 1.1;\n  stroke-linecap: round;\n  stroke-linejoin: round;\n}\n.pfi-button,\n.pfi-icon-button,\n.pfi-help {\n  display: inline-flex;\n  flex: none;\n  align-items: center;\n  justify-content: center;\n  padding: 0;\n  border: 0;\n  background: none;\n  font: inherit;\n  cursor: pointer;\n}\n:is(.pfi-button, .pfi-icon-button, .pfi-help):disabled {\n  opacity: 0.4;\n  cursor: not-allowed;\n}\n.pfi-button {\n  gap: 4px;\n  height: 32px;\n  padding: 0 12px;\n  border-radius: var(--dsw-radius-md);\n  color: var(--dsw-alias-label-primary);\n  font-size: 13px;\n  white-space: nowrap;\n}\n.pfi-button:hover:enabled {\n  background: var(--dsw-alias-interactive-bg-hover);\n}\n.pfi-button[data-size=sm] {\n  height: 28px;\n  padding: 0 10px;\n  border-radius: var(--dsw-radius-sm);\n  font-size: 12px;\n}\n.pfi-button[data-variant=outline],\n.pfi-button[data-variant=danger] {\n  border: 0.5px solid var(--dsw-alias-border-l3);\n}\n.pfi-button[data-variant=ghost] {\n  color: var(--dsw-alias-label-secondary);\n}\n.pfi-button[data-variant=primary] {\n  background: var(--dsw-alias-button-primary-fill);\n  color: var(--dsw-alias-label-primary-foreground);\n}\n.pfi-button[data-variant=primary]:hover:enabled {\n  background: var(--dsw-alias-button-primary-hover);\n}\n.pfi-button[data-variant=danger] {\n  color: var(--pfi-danger-text);\n}\n.pfi-button[data-variant=danger]:hover:enabled {\n  background: var(--dsw-alias-interactive-bg-hover-danger);\n}\n.pfi-icon-button {\n  width: 28px;\n  height: 28px;\n  border-radius: var(--dsw-radius-sm);\n  color: var(--pfi-muted);\n}\n.pfi-icon-button:hover:enabled,\n.pfi-icon-button[aria-expanded=true],\n.pfi-icon-button[aria-pressed=true] {\n  background: var(--dsw-alias-interactive-bg-hover);\n  color: var(--dsw-alias-label-primary);\n}\n.pfi-icon-button[data-danger]:hover:enabled {\n  background: var(--dsw-alias-interactive-bg-hover-danger);\n  color: var(--pfi-danger-text);\n}\n.pfi-help {\n  width: 20px;\n  height: 20px;\n  border-radius: 50%;\n  color: var(--pfi-muted);\n  cursor: help;\n}\n.pfi-switch {\n  flex: none;\n  width: 36px;\n  height: 20px;\n  padding: 2px;\n  border: 0;\n  border-radius: 999px;\n  corner-shape: round;\n  background: var(--dsw-alias-border-l3);\n  cursor: pointer;\n}\n.pfi-switch::before {\n  content: \"\";\n  display: block;\n  width: 16px;\n  height: 16px;\n  border-radius: 50%;\n  corner-shape: round;\n  background: var(--dsw-alias-switch-thumb);\n  transition: translate 0.12s;\n}\n.pfi-switch[aria-checked=true] {\n  background: var(--dsw-alias-brand-primary);\n}\n.pfi-switch[aria-checked=true]::before {\n  background: var(--dsw-alias-label-primary-foreground);\n  translate: 16px;\n}\n.pfi-switch:disabled {\n  opacity: 0.5;\n  cursor: default;\n}\n.pfi-radios {\n  display: flex;\n  flex-direction: column;\n  gap: 8px;\n}\n.pfi-check {\n  display: inline-flex;\n  gap: 8px;\n  font-size: 13px;\n  line-height: 20px;\n  cursor: pointer;\n}\n.pfi-check input {\n  flex: none;\n  width: 16px;\n  height: 16px;\n  margin: 2px 0;\n  accent-color: var(--dsw-alias-brand-primary);\n  cursor: inherit;\n}\n.pfi-check small {\n  display: block;\n  color: var(--pfi-muted);\n  font-size: 12px;\n  line-height: 18px;\n  overflow-wrap: anywhere;\n}\n.pfi-check:has(:disabled) {\n  opacity: 0.5;\n  cursor: default;\n}\n.pfi-segmented {\n  display: inline-flex;\n  flex: none;\n  flex-wrap: wrap;\n  gap: 2px;\n  width: fit-content;\n  max-width: 100%;\n  padding: 3px;\n  border-radius: var(--dsw-radius-md);\n  background: var(--dsw-alias-interactive-bg-hover);\n  font-size: 13px;\n  line-height: 26px;\n}\n.pfi-segmented label {\n  position: relative;\n}\n.pfi-segmented input {\n  position: absolute;\n  inset: 0;\n  width: 100%;\n  height: 100%;\n  margin: 0;\n  opacity: 0;\n  cursor: pointer;\n}\n.pfi-segmented span {\n  display: block;\n  padding: 0 12px;\n  border-radius: var(--dsw-radius-sm);\n  color: var(--dsw-alias-label-secondary);\n  white-space: nowrap;\n}\n.pfi-segmented :is(:checked, :hover:enabled) + span {\n  color: var(--dsw-alias-label-primary);\n}\n.pfi-segmented :checked + span {\n  background: var(--dsw-alias-bg-layer-1);\n  box-shadow: var(--dsw-elevation-soft);\n}\n.pfi-segmented input:disabled {\n  cursor: default;\n}\n.pfi-segmented label:has(:disabled) {\n  opacity: 0.4;\n}\n.pfi-segmented[data-size=sm] {\n  padding: 2px;\n  font-size: 12px;\n  line-height: 24px;\n}\n.pfi-segmented[data-size=sm] span {\n  padding: 0 10px;\n}\n.pfi-select {\n  position: relative;\n  display: inline-flex;\n  align-items: center;\n  max-width: 100%;\n  color: var(--dsw-alias-label-primary);\n  font-size: 13px;\n}\n.pfi-select select {\n  appearance: none;\n  width: 100%;\n  max-width: 320px;\n  height: 32px;\n  padding: 0 32px 0 12px;\n  overflow: hidden;\n  border: 0;\n  border-radius: var(--dsw-radius-md);\n  background: var(--dsw-alias-bg-module-platform);\n  color: inherit;\n  font: inherit;\n  text-overflow: ellipsis;\n  white-space: nowrap;\n  cursor: pointer;\n}\n.pfi-select select:hover:enabled {\n  background: var(--dsw-alias-interactive-bg-hover);\n}\n.pfi-select select:disabled {\n  cursor: default;\n}\n.pfi-select .pfi-icon {\n  position: absolute;\n  right: 10px;\n  pointer-events: none;\n}\n.pfi-select:has(select:disabled) {\n  opacity: 0.5;\n}\n.pfi-select[data-size=sm] {\n  font-size: 12px;\n}\n.pfi-select[data-size=sm] select {\n  height: 28px;\n  padding-left: 10px;\n  border-radius: var(--dsw-radius-sm);\n}\n.pfi-field > .pfi-select select {\n  max-width: none;\n}\n@supports (appearance: base-select) {\n  .pfi-select select {\n    appearance: base-select;\n    align-items: center;\n    height: auto;\n    min-height: 32px;\n    padding-block: 4px;\n    overflow-wrap: anywhere;\n    white-space: normal;\n  }\n  .pfi-select[data-size=sm] select {\n    height: auto;\n    min-height: 28px;\n  }\n  .pfi-select select::picker-icon {\n    display: none;\n  }\n  .pfi-select select::picker(select) {\n    appearance: base-select;\n    margin-block: 4px;\n    padding: 4px;\n    border: 0;\n    border-radius: var(--dsw-radius-lg);\n    background: var(--dsw-alias-bg-layer-2);\n    box-shadow: var(--dsw-elevation-prominent);\n    color: inherit;\n  }\n  .pfi-select option {\n    min-height: 32px;\n    padding: 0 8px;\n    border-radius: var(--dsw-radius-md);\n    outline: 0;\n    font-size: 13px;\n  }\n  .pfi-select option:is(:hover, :focus-visible) {\n    background: var(--dsw-alias-interactive-bg-hover);\n  }\n  .pfi-select option::checkmark {\n    order: 1;\n    margin-left: auto;\n    padding-left: 12px;\n  }\n}\n.pfi-input {\n  width: 100%;\n  min-width: 0;\n  height: 32px;\n  padding: 0 10px;\n  border: 0.5px solid var(--dsw-alias-border-l4);\n  border-radius: var(--dsw-radius-md);\n  outline: 0;\n  background: var(--dsw-alias-bg-layer-1);\n  color: var(--dsw-alias-label-primary);\n  font: inherit;\n  font-size: 13px;\n  line-height: 20px;\n}\n.pfi-input::placeholder {\n  color: var(--dsw-alias-label-caption);\n}\n.pfi-input[aria-invalid] {\n  border-color: var(--dsw-alias-state-error-primary);\n}\n.pfi-input:focus {\n  border-color: var(--dsw-alias-state-business-primary);\n}\n.pfi-input:disabled {\n  color: var(--pfi-muted);\n}\ntextarea.pfi-input {\n  display: block;\n  height: auto;\n  padding: 8px 10px;\n  resize: vertical;\n}\n.pfi-secret {\n  display: flex;\n  align-items: center;\n  gap: 4px;\n  min-width: 0;\n}\n.pfi-secret[data-masked] textarea:not(:placeholder-shown) {\n  -webkit-text-security: disc;\n}\n.pfi-draft {\n  display: flex;\n  flex-direction: column;\n  gap: 4px;\n  min-width: 0;\n}\n.pfi-mono {\n  font-family: var(--ds-font-family-code), monospace;\n}\n.pfi-badge {\n  flex: none;\n  padding: 1px 8px;\n  border-radius: 999px;\n  corner-shape: round;\n  background: color-mix(in srgb, var(--pfi-tone) 11%, transparent);\n  color: var(--pfi-tone-text);\n  font-size: 11px;\n  font-weight: 500;\n  line-height: 17px;\n  white-space: nowrap;\n  max-width: 100%;\n  overflow: hidden;\n  text-overflow: ellipsis;\n}\n.pfi-status {\n  display: inline-flex;\n  align-items: baseline;\n  gap: 6px;\n  color: var(--dsw-alias-label-secondary);\n  font-size: 12px;\n  line-height: 18px;\n}\n.pfi-status strong {\n  margin-right: 4px;\n  font-weight: 600;\n}\n.pfi-status::before {\n  content: \"\";\n  flex: none;\n  width: 7px;\n  height: 7px;\n  border-radius: 50%;\n  corner-shape: round;\n  background: var(--pfi-tone);\n}\n\n/* client/ui/layout.css */\n.pfi-stack,\n.pfi-section,\n.pfi-field,\n.pfi-fold,\n.pfi-row {\n  display: flex;\n  flex-direction: column;\n  gap: 8px;\n  min-width: 0;\n}\n.pfi-stack {\n  font-size: 13px;\n  line-height: 20px;\n}\n.pfi-inline {\n  display: flex;\n  flex-wrap: wrap;\n  align-items: center;\n  min-width: 0;\n}\n.pfi-grow {\n  flex: 1;\n  min-width: 0;\n}\n.pfi-note {\n  color: var(--pfi-muted);\n  font-size: 12px;\n  line-height: 18px;\n  overflow-wrap: anywhere;\n}\n.pfi-note[data-tone] {\n  color: var(--pfi-tone-text);\n}\n.pfi-code {\n  font-size: 0.95em;\n  overflow-wrap: anywhere;\n}\n.pfi-quoted {\n  padding: 1px 4px;\n  border-radius: var(--dsw-radius-xs);\n  background: color-mix(in srgb, currentColor 7%, transparent);\n  color: var(--dsw-alias-label-primary);\n  -webkit-box-decoration-break: clone;\n  box-decoration-break: clone;\n}\n.pfi-code-block {\n  flex: none;\n  margin: 0;\n  padding: 12px 14px;\n  overflow: auto;\n  border-radius: var(--dsw-radius-md);\n  background: var(--dsw-alias-markdown-code-block);\n  color: var(--dsw-alias-label-primary);\n  font-size: 12px;\n  line-height: 18px;\n  overflow-wrap: anywhere;\n}\n.pfi-section > header {\n  display: flex;\n  flex-wrap: wrap;\n  align-items: center;\n  gap: 8px;\n  min-height: 28px;\n}\n.pfi-section > header h2 {\n  margin: 0;\n  font-size: 14px;\n  font-weight: 500;\n  line-height: 22px;\n}\n.pfi-section-aside {\n  display: flex;\n  flex: 1;\n  align-items: center;\n  gap: 6px;\n  color: var(--pfi-muted);\n  font-size: 12px;\n}\n.pfi-list {\n  margin: 0;\n  padding: 0;\n  list-style: none;\n}\n.pfi-row,\n.pfi-setting {\n  padding: 12px 2px;\n}\n:is(.pfi-row, .pfi-setting):not(:last-child) {\n  border-bottom: 0.5px solid var(--dsw-alias-border-l2);\n}\n.pfi-row-head,\n.pfi-setting {\n  display: flex;\n  align-items: center;\n  gap: 8px;\n}\n.pfi-row-title {\n  display: flex;\n  flex-wrap: wrap;\n  align-items: center;\n  gap: 2px 8px;\n  margin-bottom: 2px;\n  font-size: 13.5px;\n  font-weight: 500;\n  line-height: 20px;\n  overflow-wrap: anywhere;\n}\n.pfi-row[data-muted] > .pfi-row-head .pfi-row-title {\n  color: var(--pfi-muted);\n}\n.pfi-caption {\n  display: flex;\n  align-items: center;\n  gap: 2px;\n  font-size: 13px;\n  line-height: 20px;\n}\n.pfi-field {\n  gap: 6px;\n}\n.pfi-setting {\n  gap: 24px;\n}\n.pfi-setting .pfi-caption {\n  font-size: 14px;\n  line-height: 22px;\n}\n.pfi-fold > button {\n  display: flex;\n  align-items: center;\n  gap: 4px;\n  width: fit-content;\n  padding: 2px 0;\n  border: 0;\n  border-radius: var(--dsw-radius-xs);\n  background: none;\n  color: var(--dsw-alias-label-secondary);\n  font: inherit;\n  font-size: 13px;\n  text-align: left;\n  cursor: pointer;\n}\n.pfi-fold > button:hover {\n  color: var(--dsw-alias-label-primary);\n}\n.pfi-empty {\n  display: flex;\n  flex-direction: column;\n  align-items: center;\n  gap: 8px;\n  padding: 28px 24px;\n  border: 0.5px solid var(--dsw-alias-border-l3);\n  border-radius: var(--dsw-radius-lg);\n  color: var(--pfi-muted);\n  font-size: 13px;\n  line-height: 20px;\n  text-align: center;\n}\n.pfi-empty > strong {\n  color: var(--dsw-alias-label-primary);\n  font-size: 14px;\n  font-weight: 500;\n}\n.pfi-empty > div {\n  max-width: 520px;\n}\n.pfi-banner {\n  display: flex;\n  gap: 8px;\n  padding: 10px 12px;\n  border-radius: var(--dsw-radius-md);\n  background: color-mix(in srgb, var(--pfi-tone) 9%, transparent);\n  color: var(--dsw-alias-label-primary);\n  font-size: 13px;\n  line-height: 20px;\n}\n.pfi-banner > .pfi-icon {\n  margin-top: 2px;\n  color: var(--pfi-tone-text);\n}\n.pfi-banner-text {\n  flex: 1;\n  min-width: 0;\n  overflow-wrap: anywhere;\n  white-space: pre-wrap;\n}\n.pfi-banner-text > strong {\n  display: block;\n  font-weight: 500;\n}\n.pfi-banner-text > :is(.pfi-code-block, .pfi-button) {\n  margin-top: 6px;\n}\n.pfi-banner-actions {\n  display: flex;\n  flex-wrap: wrap;\n  align-self: flex-start;\n  gap: 8px;\n  margin-block: -4px;\n}\n.pfi-clamp {\n  display: -webkit-box;\n  overflow: hidden;\n  -webkit-box-orient: vertical;\n  -webkit-line-clamp: 2;\n}\n.pfi-row-details {\n  padding: 0 0 4px 14px;\n  border-left: 2px solid var(--dsw-alias-border-l2);\n}\n.pfi-row-details > .pfi-stack:not(:first-child) {\n  margin-top: 12px;\n}\n.pfi-row-details .pfi-setting .pfi-caption {\n  font-size: 13px;\n}\n.pfi-dock {\n  display: flex;\n  flex: none;\n  flex-direction: column;\n  gap: 6px;\n  width: calc(100% - 2 * var(--dsh-composer-side-clearance, 16px));\n  max-width: var(--dsh-composer-card-max-width);\n  max-height: 45vh;\n  margin-inline: auto;\n  overflow: auto;\n  border-radius: var(--dsw-radius-md);\n  background: var(--dsw-alias-bg-base);\n}\n.pfi-dock:empty {\n  display: none;\n}\n@media (width < 1260px) {\n  [class*=_pageTabs] > [role=tablist] {\n    grid-template-columns: repeat(auto-fit, minmax(88px, 1fr)) !important;\n    width: 100%;\n  }\n  [class*=_pageTabs] > [role=tablist] > :not([role=tab]) {\n    display: none;\n  }\n  [class*=_pageTabs] > [role=tablist] > [role=tab] {\n    padding: 0 4px;\n    font-size: 13px;\n  }\n  [class*=_pageTabs] > [role=tablist] > [aria-selected=true] {\n    background: var(--dsw-alias-bg-layer-3);\n    box-shadow: 0 0 0 0.5px var(--dsw-alias-border-l3);\n  }\n}\n@media (width < 600px) {\n  .pfi-row-head,\n  .pfi-setting,\n  .pfi-banner:has(.pfi-banner-actions > .pfi-button) {\n    flex-wrap: wrap;\n    gap: 8px;\n  }\n  :is(.pfi-row-head, .pfi-setting, .pfi-inline) > .pfi-grow {\n    flex-basis: 150px;\n  }\n  .pfi-inline:has(> .pfi-button ~ .pfi-button, > .pfi-grow > .pfi-input) > .pfi-grow {\n    flex-basis: 100%;\n  }\n  .pfi-banner:has(.pfi-banner-actions > .pfi-button) > .pfi-banner-text {\n    flex-basis: 80%;\n  }\n  .pfi-banner-actions:has(> .pfi-button) {\n    margin-block: 0;\n  }\n}\n.pfi-report {\n  width: 100%;\n  max-height: 60vh;\n  white-space: pre-wrap;\n}\n.pfi-dock .pfi-report {\n  max-height: min(360px, 32vh);\n}\n.pfi-report > div {\n  box-sizing: border-box;\n  min-width: var(--pfi-line-width);\n  padding-left: var(--pfi-indent);\n  text-indent: calc(-1 * var(--pfi-indent));\n}\n.pfi-report .pfi-wide {\n  display: inline-block;\n  text-indent: 0;\n  white-space: pre;\n}\n@media (width < 600px) {\n  .pfi-report > div {\n    min-width: 0;\n    padding-left: 2ch;\n    text-indent: -2ch;\n  }\n  .pfi-report :is(.pfi-cells, .pfi-wide) {\n    display: inline;\n    white-space: normal;\n  }\n}\n.pfi-banner:has(> .pfi-report) {\n  flex-wrap: wrap;\n}\n\n/* client/ui/overlays.css */\n.pfi-anchor {\n  display: inline-flex;\n  min-width: 0;\n}\n.pfi-floating,\n.pfi-dialog {\n  border: 0;\n  outline: 0;\n  background: var(--dsw-alias-bg-layer-2);\n  box-shadow: var(--dsw-elevation-prominent);\n  color: var(--dsw-alias-label-primary);\n  font-size: 13px;\n  font-weight: 400;\n  line-height: 20px;\n  text-align: left;\n  white-space: normal;\n}\n.pfi-floating {\n  position: fixed;\n  inset: auto;\n  max-width: calc(100vw - 24px);\n  margin: 0;\n  padding: 12px;\n  overflow: auto;\n  border-radius: var(--dsw-radius-lg);\n}\n.pfi-tooltip {\n  width: max-content;\n  max-width: min(400px, 100vw - 24px);\n  padding: 10px 12px;\n  border-radius: var(--dsw-radius-md);\n  white-space: pre-line;\n}\n.pfi-dialog {\n  max-width: calc(100vw - 32px);\n  max-height: none;\n  padding: 0;\n  border-radius: var(--dsw-radius-panel);\n}\n.pfi-dialog::backdrop {\n  background: var(--dsw-alias-bg-mask-1, rgb(0 0 0 / 30%));\n  -webkit-backdrop-filter: var(--dsw-mask-blur);\n  backdrop-filter: var(--dsw-mask-blur);\n}\n.pfi-dialog > form {\n  display: flex;\n  flex-direction: column;\n  max-height: calc(100vh - 64px);\n  padding-bottom: 20px;\n}\n.pfi-dialog > form > header {\n  display: flex;\n  align-items: center;\n  gap: 8px;\n  padding: 20px 16px 10px 24px;\n}\n.pfi-dialog > form > header h2 {\n  flex: 1;\n  margin: 0;\n  font-size: 16px;\n  font-weight: 500;\n  line-height: 24px;\n  overflow-wrap: anywhere;\n}\n.pfi-dialog > form > footer {\n  display: flex;\n  flex-wrap: wrap;\n  align-items: center;\n  justify-content: flex-end;\n  gap: 8px;\n  padding: 16px 24px 0;\n}\n.pfi-dialog-body {\n  display: flex;\n  flex-direction: column;\n  gap: 14px;\n  padding: 4px 24px;\n  overflow: auto;\n  overflow-wrap: anywhere;\n}\n.pfi-dialog-body > * {\n  flex-shrink: 0;\n}\n.pfi-late-failures {\n  position: fixed;\n  inset: auto 12px 12px auto;\n  z-index: 1000;\n  width: min(420px, 100vw - 24px);\n  max-height: 50vh;\n  overflow: auto;\n  border-radius: var(--dsw-radius-md);\n  background: var(--dsw-alias-bg-layer-2);\n  box-shadow: var(--dsw-elevation-prominent);\n  pointer-events: auto;\n}\n\n/* client/project/project.css */\n.pfi-project-items .pfi-row {\n  content-visibility: auto;\n  contain-intrinsic-size: auto 56px;\n}\n\n/* client/rules/rules.css */\n.pfi-figures {\n  display: grid;\n  grid-template-columns: repeat(auto-fit, minmax(120px, 1fr));\n  gap: 8px;\n  margin: 0;\n}\n.pfi-figures > div {\n  padding: 10px 12px;\n  border: 0.5px solid var(--dsw-alias-border-l3);\n  border-radius: var(--dsw-radius-md);\n}\n.pfi-figures :is(dt, dd) {\n  margin: 0;\n  color: var(--pfi-muted);\n  font-size: 12px;\n  line-height: 18px;\n}\n.pfi-figures dt + dd {\n  color: var(--dsw-alias-label-primary);\n  font-size: 18px;\n  font-weight: 500;\n  font-variant-numeric: tabular-nums;\n  line-height: 28px;\n}\n.pfi-rules {\n  width: 100%;\n  border-collapse: collapse;\n  table-layout: fixed;\n  font-variant-numeric: tabular-nums;\n}\n.pfi-rules :is(th, td) {\n  padding: 9px 0 9px 12px;\n  font-weight: inherit;\n  text-align: right;\n  vertical-align: top;\n  overflow-wrap: anywhere;\n}\n.pfi-rules tr {\n  border-bottom: 0.5px solid var(--dsw-alias-border-l2);\n}\n.pfi-rules :is(th:first-child, [data-column=sent], [data-column=guard]) {\n  text-align: left;\n}\n.pfi-rules th:first-child {\n  padding-left: 0;\n}\n.pfi-rules :is(thead, .pfi-rule-head > div) button {\n  padding: 0;\n  border: 0;\n  border-radius: var(--dsw-radius-xs);\n  background: none;\n  color: inherit;\n  font: inherit;\n  text-align: inherit;\n  cursor: pointer;\n}\n.pfi-rules :is(thead, .pfi-rule-head > div) button:focus-visible {\n  outline: 2px solid var(--dsw-alias-state-business-primary);\n  outline-offset: 1px;\n}\n.pfi-rules :is(thead, .pfi-rule-head > div) button .pfi-icon {\n  margin-left: 2px;\n  color: var(--pfi-muted);\n  vertical-align: -1px;\n}\n.pfi-rules thead {\n  color: var(--pfi-muted);\n  font-size: 12px;\n  white-space: nowrap;\n}\n.pfi-rules thead th {\n  width: 68px;\n}\n.pfi-rules thead th[data-column=name] {\n  width: auto;\n  padding-left: 46px;\n}\n.pfi-rules thead [data-column=sent] {\n  width: 21%;\n}\n.pfi-rules thead [data-column=guard] {\n  width: 15%;\n}\n.pfi-rules thead [data-column=carriedTokens] {\n  width: 92px;\n}\n.pfi-rules thead [data-column=writesHeld] {\n  width: 54px;\n}\n.pfi-rules thead :is([aria-sort], button:hover) {\n  color: var(--dsw-alias-label-primary);\n}\n.pfi-rules thead [aria-sort=ascending] svg {\n  rotate: 180deg;\n}\n.pfi-rules td[data-column=sent] > .pfi-clamp::first-letter {\n  text-transform: uppercase;\n}\n.pfi-rules :is([data-zero], [data-status=off], [data-status=unused], [data-status=skipped], tfoot) {\n  color: var(--pfi-muted);\n}\n.pfi-rules tr[data-open] {\n  border-bottom: 0;\n}\n.pfi-rules tfoot tr {\n  border-bottom: 0;\n}\n.pfi-rules tfoot :is(th, td) {\n  padding-block: 5px;\n  vertical-align: baseline;\n}\n.pfi-rules tfoot th:first-child {\n  padding-left: 46px;\n}\n.pfi-rules tfoot .pfi-button {\n  margin-left: 12px;\n}\n.pfi-rules tfoot tr:last-child {\n  border-top: 0.5px solid var(--dsw-alias-border-l3);\n  color: var(--dsw-alias-label-primary);\n  font-weight: 500;\n}\n.pfi-rules .pfi-rule-details > td {\n  padding: 0 0 12px 46px;\n  text-align: left;\n}\n.pfi-rules .pfi-rule-details > td > .pfi-stack {\n  padding: 12px 14px;\n  border: 0.5px solid var(--dsw-alias-border-l3);\n  border-radius: var(--dsw-radius-lg);\n}\n.pfi-rule-head {\n  display: grid;\n  grid-template-columns: 36px minmax(0, 1fr);\n  gap: 10px;\n}\n.pfi-rule-head > div {\n  font-weight: 500;\n}\n.pfi-rule-head > div > button {\n  margin-right: 6px;\n}\n.pfi-rule-head :is(.pfi-note, .pfi-badge) {\n  font-weight: 400;\n}\n.pfi-guard-keys {\n  margin: 0;\n  font-size: 12px;\n  line-height: 20px;\n  overflow-wrap: anywhere;\n}\n.pfi-guard-keys > div {\n  display: flex;\n  flex-wrap: wrap;\n  column-gap: 8px;\n}\n.pfi-guard-keys dt {\n  flex: 0 0 136px;\n  color: var(--pfi-muted);\n}\n.pfi-guard-keys dd {\n  flex: 1 1 280px;\n  min-width: 0;\n  margin: 0;\n  white-space: pre-wrap;\n}\n.pfi-examples {\n  display: grid;\n  gap: 8px;\n}\n.pfi-examples dd {\n  display: grid;\n  gap: 4px;\n}\n.pfi-fold > :is(.pfi-try, .pfi-backtest, .pfi-examples) {\n  margin: 0 0 8px 18px;\n}\n.pfi-try strong {\n  font-weight: 500;\n}\n.pfi-chart {\n  display: grid;\n  grid-template-columns: minmax(0, 1fr) minmax(0, 1fr);\n  gap: 2px;\n}\n.pfi-chart > :last-child {\n  text-align: right;\n}\n.pfi-chart > [role=img] {\n  display: flex;\n  grid-column: 1 / -1;\n  gap: 0.2%;\n  height: 36px;\n}\n.pfi-chart > [role=img] > span {\n  display: flex;\n  flex: 1;\n  align-items: flex-end;\n  min-width: 0;\n  background: var(--dsw-alias-border-l2);\n}\n.pfi-chart > [role=img] > span:hover {\n  background: var(--dsw-alias-border-l4);\n}\n.pfi-chart > [role=img] > span > span {\n  flex: 1 0 2px;\n  min-height: 3px;\n  background: var(--dsw-alias-state-error-primary);\n}\n.pfi-rule-editor {\n  display: grid;\n  grid-template-columns: repeat(auto-fit, minmax(min(340px, 100%), 1fr));\n  align-items: start;\n  gap: 20px 32px;\n}\n.pfi-rule-editor fieldset {\n  gap: 12px;\n  margin: 0;\n  padding: 0;\n  border: 0;\n}\n@media (width < 960px) {\n  .pfi-rules,\n  .pfi-rules :is(thead, tbody, tfoot) {\n    display: block;\n  }\n  .pfi-rules tr {\n    display: flex;\n    flex-wrap: wrap;\n    gap: 2px 12px;\n    padding: 10px 0 10px 46px;\n  }\n  .pfi-rules tr :is(th, td):nth-child(n) {\n    width: auto;\n    padding: 0;\n  }\n  .pfi-rules :is(tbody, tfoot) th,\n  .pfi-rules td:is([data-column=sent], [data-column=guard], [colspan]) {\n    flex-basis: 100%;\n    min-width: 0;\n  }\n  .pfi-rules :is(thead tr, .pfi-rule-details) {\n    padding: 0 0 10px;\n  }\n  .pfi-rules .pfi-rule-head {\n    margin-left: -46px;\n  }\n  .pfi-rules td:is([data-zero], :empty) {\n    display: none;\n  }\n  .pfi-rules td[data-label]::before {\n    content: attr(data-label) \" \";\n    color: var(--pfi-muted);\n    font-size: 12px;\n  }\n}\n\n/* client/envs/envs.css */\n.pfi-envs-button {\n  max-width: 220px;\n}\n.pfi-envs-button > span {\n  overflow: hidden;\n  text-overflow: ellipsis;\n}\n.pfi-envs-button[data-attention] > svg {\n  color: var(--dsw-alias-state-warn-primary);\n}\n.pfi-envs {\n  overflow-wrap: anywhere;\n}\n.pfi-envs strong {\n  font-weight: 500;\n}\n.pfi-envs .pfi-select {\n  width: 100%;\n}\n.pfi-envs > form,\n.pfi-envs li {\n  display: flex;\n  align-items: center;\n  justify-content: space-between;\n  gap: 8px;\n}\n.pfi-envs > form {\n  padding-top: 12px;\n  border-top: 0.5px solid var(--dsw-alias-border-l3);\n}\n.pfi-envs > ul {\n  margin: -4px 0 0;\n  padding: 0;\n}\n\n/* client/inject/styles.css */\n.pfi-page {\n  display: flex;\n  flex-direction: column;\n  gap: 24px;\n  min-width: 0;\n  margin: 0;\n  padding: 0;\n  border: 0;\n  font-size: 13px;\n  line-height: 20px;\n}\n.pfi-refusal,\n.pfi-undo {\n  position: sticky;\n  z-index: 1;\n  border-radius: var(--dsw-radius-md);\n  background: var(--dsw-alias-bg-layer-2);\n}\n.pfi-refusal {\n  top: 8px;\n}\n.pfi-undo {\n  bottom: 8px;\n  display: flex;\n  align-items: center;\n  align-self: center;\n  gap: 12px;\n  padding: 6px 6px 6px 12px;\n  box-shadow: var(--dsw-elevation-prominent);\n  overflow-wrap: anywhere;\n}\n.pfi-entries {\n  container-type: inline-size;\n}\n.pfi-entry {\n  padding: 10px 3px 8px;\n  border-top: 0.5px solid var(--dsw-alias-border-l2);\n  content-visibility: auto;\n  contain-intrinsic-height: auto 62px;\n}\n.pfi-entry-line {\n  display: grid;\n  grid-template-columns: 36px minmax(0, 1fr) 144px 148px 112px;\n  align-items: center;\n  gap: 8px;\n}\n.pfi-entry-titles {\n  padding: 0 3px 4px;\n  color: var(--pfi-muted);\n  font-size: 12px;\n}\n.pfi-entry-titles > span {\n  display: flex;\n  align-items: center;\n}\n.pfi-entry-titles > :first-child {\n  grid-column: 2;\n}\n.pfi-entry-titles p {\n  margin: 0;\n}\n.pfi-entry-titles p + p {\n  margin-top: 8px;\n}\n.pfi-entry-titles strong {\n  display: block;\n  font-weight: 500;\n}\n.pfi-entry-actions {\n  display: flex;\n}\n.pfi-entry-actions [aria-disabled=true] {\n  opacity: 0.3;\n  cursor: default;\n}\n.pfi-entry-below {\n  display: flex;\n  flex-direction: column;\n  gap: 8px;\n  margin: 6px 0 0 46px;\n}\n.pfi-entry-below .pfi-badge {\n  max-width: 280px;\n  overflow: hidden;\n  text-overflow: ellipsis;\n}\n.pfi-entry-status {\n  display: flex;\n  flex-wrap: wrap;\n  align-items: center;\n  gap: 2px 8px;\n  min-height: 24px;\n  overflow-wrap: anywhere;\n}\n.pfi-entry-status > .pfi-button[data-size] {\n  height: 24px;\n  margin-left: -6px;\n  padding: 0 6px 0 2px;\n}\n.pfi-entry-status > [data-tone=danger] {\n  color: var(--pfi-tone-text);\n}\n@container (width < 640px) {\n  .pfi-entry-line {\n    grid-template-columns: 36px minmax(0, 1fr) minmax(0, 1fr) 112px;\n  }\n  .pfi-path {\n    grid-column: 2 / -1;\n  }\n  .pfi-path + * {\n    grid-column: 2;\n  }\n}\n@container (width < 460px) {\n  .pfi-entry-line {\n    display: flex;\n    flex-wrap: wrap;\n  }\n  .pfi-path {\n    flex: 1 1 calc(100% - 44px);\n  }\n  .pfi-entry-below {\n    margin-left: 0;\n  }\n}\n.pfi-suggestions {\n  min-width: 280px;\n  padding: 4px;\n}\n.pfi-suggestions [role=listbox] {\n  max-height: 256px;\n  overflow: auto;\n}\n.pfi-suggestions [role=option] {\n  display: flex;\n  align-items: center;\n  gap: 8px;\n  padding: 6px 8px;\n  border-radius: var(--dsw-radius-md);\n  cursor: pointer;\n  overflow-wrap: anywhere;\n}\n.pfi-suggestions [role=option]:is(:hover, [aria-selected=true]) {\n  background: var(--dsw-alias-interactive-bg-hover);\n}\n.pfi-suggestions .pfi-icon {\n  color: var(--pfi-muted);\n}\n.pfi-options {\n  display: flex;\n  flex-direction: column;\n  gap: 8px;\n  padding: 12px 14px 14px;\n  border: 0.5px solid var(--dsw-alias-border-l3);\n  border-radius: var(--dsw-radius-lg);\n}\n.pfi-columns {\n  display: grid;\n  grid-template-columns: repeat(auto-fit, minmax(min(200px, 100%), 1fr));\n  align-items: start;\n  gap: 8px 16px;\n}\n.pfi-columns[data-wide] {\n  grid-template-columns: repeat(auto-fit, minmax(min(300px, 100%), 1fr));\n}\n.pfi-columns:not(:last-child) {\n  margin-bottom: 6px;\n}\n.pfi-imports {\n  height: 32px;\n  margin-top: 26px;\n}\n.pfi-chips {\n  display: flex;\n  flex-wrap: wrap;\n  align-items: center;\n  gap: 4px;\n  min-height: 32px;\n  padding: 3px 4px;\n  border: 0.5px solid var(--dsw-alias-border-l4);\n  border-radius: var(--dsw-radius-md);\n  background: var(--dsw-alias-bg-layer-1);\n}\n.pfi-chips:has(input:focus) {\n  border-color: var(--dsw-alias-state-business-primary);\n}\n.pfi-chips .pfi-input {\n  flex: 1 1 48px;\n  width: 0;\n  height: 24px;\n  padding: 0 6px;\n  border: 0;\n  background: none;\n}\n.pfi-chips .pfi-note {\n  width: 100%;\n  padding: 0 6px;\n}\n.pfi-setting > .pfi-chips {\n  flex: 0 1 320px;\n}\n.pfi-chip {\n  display: inline-flex;\n  align-items: center;\n  padding-left: 8px;\n  border-radius: var(--dsw-radius-sm);\n  background: var(--dsw-alias-interactive-bg-hover);\n  font-size: 12px;\n  overflow-wrap: anywhere;\n}\n.pfi-chip .pfi-icon-button {\n  width: 24px;\n  height: 24px;\n  padding: 6px;\n}\n.pfi-size {\n  display: flex;\n  align-items: baseline;\n  gap: 8px;\n  color: var(--pfi-muted);\n}\n.pfi-size .pfi-draft {\n  align-items: flex-end;\n}\n.pfi-size .pfi-input {\n  width: 88px;\n  text-align: right;\n}\n.pfi-files {\n  display: flex;\n  flex-direction: column;\n  gap: 8px;\n  margin: 0;\n  padding: 0;\n  list-style: none;\n  overflow-wrap: anywhere;\n}\n:is(.pfi-entry-below, .pfi-page > section) > .pfi-files {\n  padding: 2px 0 2px 12px;\n  border-left: 0.5px solid var(--dsw-alias-border-l4);\n}\n.pfi-files > li > .pfi-note {\n  margin-left: 13px;\n}\n.pfi-session-files .pfi-section {\n  gap: 4px;\n}\n.pfi-session-files .pfi-section h2 {\n  font-size: 13px;\n}\n.pfi-file-head {\n  display: flex;\n  align-items: center;\n  gap: 8px;\n  font-size: 12px;\n}\n.pfi-file-head > .pfi-mono {\n  flex: 1;\n}\n.pfi-file-head > .pfi-note {\n  max-width: 45%;\n  text-align: right;\n}\n.pfi-cost-bar {\n  display: flex;\n  gap: 2px;\n  height: 8px;\n  overflow: hidden;\n  border-radius: 4px;\n}\n.pfi-cost-bar:empty {\n  background: var(--dsw-alias-interactive-bg-hover);\n}\n.pfi-cost-bar > span {\n  min-width: 4px;\n  background: var(--pfi-mode);\n}\n.pfi-cost-legend {\n  display: grid;\n  grid-template-columns: repeat(auto-fit, minmax(130px, 1fr));\n  gap: 8px 16px;\n  margin: 4px 0;\n  padding: 0;\n  list-style: none;\n}\n.pfi-cost-legend .pfi-status {\n  --pfi-tone: var(--pfi-mode);\n}\n.pfi-cost-legend li > :not(.pfi-status) {\n  margin-left: 13px;\n}\n:is(.pfi-cost-bar, .pfi-cost-legend) [data-mode=system] {\n  --pfi-mode: var(--dsw-alias-state-business-primary);\n}\n:is(.pfi-cost-bar, .pfi-cost-legend) [data-mode=everyRound] {\n  --pfi-mode: var(--dsw-alias-state-warn-primary);\n}\n:is(.pfi-cost-bar, .pfi-cost-legend) [data-mode=whenNeeded] {\n  --pfi-mode: var(--dsw-alias-state-success-primary);\n}\n:is(.pfi-cost-bar, .pfi-cost-legend) [data-mode=reminder] {\n  --pfi-mode: var(--dsw-alias-label-secondary);\n}\n:is(.pfi-cost-bar, .pfi-cost-legend) [data-mode=agents] {\n  --pfi-mode: var(--dsw-alias-label-caption);\n}\n\n/* client/guard/notice.css */\n.pfi-notice li > .pfi-code-block {\n  margin-top: 4px;\n}\n.pfi-notice .pfi-banner-text > :is(.pfi-inline, .pfi-banner) {\n  margin-top: 8px;\n}\n.pfi-notice-rule {\n  margin-top: 2px;\n  white-space: normal;\n}\n.pfi-notice-rule > .pfi-notice-link {\n  font-weight: 500;\n}\n.pfi-notice-rule > ul {\n  margin: 0;\n  padding-inline-start: 18px;\n}\n.pfi-notice-link {\n  padding: 0;\n  border: 0;\n  background: none;\n  color: inherit;\n  font: inherit;\n  text-align: start;\n  text-decoration: underline;\n  text-decoration-color: var(--dsw-alias-label-tertiary);\n  text-underline-offset: 3px;\n  overflow-wrap: anywhere;\n  cursor: pointer;\n}\n\n/* client/draft/draft.css */\n.pfi-draft-card {\n  padding: 12px 16px;\n  border: 0.5px solid var(--dsw-alias-border-l3);\n  border-radius: var(--dsw-radius-lg);\n  color: var(--dsw-alias-label-primary);\n  overflow-wrap: anywhere;\n}\n.pfi-draft-card > .pfi-inline > strong {\n  margin-right: auto;\n  font-size: 14px;\n  font-weight: 500;\n}\n.pfi-draft-card > blockquote {\n  margin: 0;\n  padding-inline-start: 10px;\n  border-inline-start: 2px solid var(--dsw-alias-border-l4);\n  white-space: pre-line;\n}\n.pfi-draft-evidence {\n  display: flex;\n  flex-direction: column;\n  gap: 4px;\n  margin: 0;\n  padding: 0;\n  list-style: none;\n}\n.pfi-draft-evidence > li {\n  display: flex;\n  gap: 6px;\n}\n.pfi-draft-evidence .pfi-icon {\n  margin-top: 3px;\n  color: var(--pfi-muted);\n}\n.pfi-draft-evidence > [data-warning] > .pfi-icon {\n  color: var(--dsw-alias-state-warn-primary);\n}\n\n/* client/commit/commit.css */\n.pfi-commit-card {\n  padding: 12px 16px;\n  border: 0.5px solid var(--dsw-alias-border-l3);\n  border-radius: var(--dsw-radius-lg);\n  color: var(--dsw-alias-label-primary);\n}\n.pfi-commit-card > .pfi-inline > strong {\n  margin-right: auto;\n  font-size: 14px;\n  font-weight: 500;\n}\n.pfi-commit-card .pfi-row {\n  gap: 4px;\n  padding: 8px 0;\n}\n.pfi-commit-body {\n  color: var(--dsw-alias-label-secondary);\n  overflow-wrap: anywhere;\n  white-space: pre-wrap;\n}\n.pfi-commit-files {\n  display: flex;\n  flex-direction: column;\n  gap: 4px;\n  padding-left: 18px;\n}\n.pfi-commit-files .pfi-button {\n  align-self: flex-start;\n}\n.pfi-commit-counts {\n  display: inline-flex;\n  gap: 4px;\n  margin-left: 4px;\n  font-size: 12px;\n}\n.pfi-commit-counts > * {\n  text-decoration: none;\n}\n.pfi-commit-counts > ins {\n  color: color-mix(in srgb, var(--dsw-alias-state-success-primary) 55%, var(--dsw-alias-label-primary));\n}\n.pfi-commit-counts > del {\n  color: var(--pfi-danger-text);\n}\n.pfi-code-block.pfi-commit-diff {\n  max-height: 420px;\n  padding: 8px 0;\n}\n.pfi-code-block.pfi-commit-diff > div {\n  padding: 0 14px;\n}\n.pfi-code-block.pfi-commit-diff > [data-sign=\"+\"] {\n  background: color-mix(in srgb, var(--dsw-alias-state-success-primary) 14%, transparent);\n}\n.pfi-code-block.pfi-commit-diff > [data-sign=\"-\"] {\n  background: color-mix(in srgb, var(--dsw-alias-state-error-primary) 14%, transparent);\n}\n.pfi-code-block.pfi-commit-diff > :not([data-sign=\"+\"], [data-sign=\"-\"], [data-sign=\" \"]) {\n  color: var(--pfi-muted);\n}\n.pfi-commit-setting {\n  width: 240px;\n  max-width: 100%;\n}\n.pfi-commit-decline {\n  margin-right: 12px;\n}\n\n/* client/skills/skills.css */\n.pfi-skills .pfi-row {\n  content-visibility: auto;\n  contain-intrinsic-size: auto 40px;\n}\n.pfi-skills .pfi-input.pfi-skill-filter {\n  width: 220px;\n}\n.pfi-skill-actions {\n  display: flex;\n  align-items: center;\n  gap: 8px;\n}\n\n/* client/mcp/mcp.css */\n.pfi-mcp-secret {\n  display: grid;\n  grid-template-columns: 2fr 3fr auto;\n  align-items: center;\n  gap: 8px;\n}\n.pfi-mcp-actions {\n  display: flex;\n  align-items: center;\n  gap: 4px;\n}\n\n/* client/instructions/instructions.css */\n.pfi-budget {\n  height: 6px;\n  overflow: hidden;\n  border-radius: 3px;\n  background: var(--dsw-alias-border-l2);\n}\n.pfi-budget > div {\n  height: 100%;\n  background: var(--pfi-tone);\n}\n";
"use strict";
var __defProp = Object.defineProperty;
var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
var __getOwnPropNames = Object.getOwnPropertyNames;
var __hasOwnProp = Object.prototype.hasOwnProperty;
var __esm = (fn, res, err) => function __init() {
  if (err) throw err[0];
  try {
    return fn && (res = (0, fn[__getOwnPropNames(fn)[0]])(fn = 0)), res;
  } catch (e) {
    throw err = [e], e;
  }
};
var __export = (target, all) => {
  for (var name in all)
    __defProp(target, name, { get: all[name], enumerable: true });
};
var __copyProps = (to, from, except, desc) => {
  if (from && typeof from === "object" || typeof from === "function") {
    for (let key of __getOwnPropNames(from))
      if (!__hasOwnProp.call(to, key) && key !== except)
        __defProp(to, key, { get: () => from[key], enumerable: !(desc = __getOwnPropDesc(from, key)) || desc.enumerable });
  }
  return to;
};
var __toCommonJS = (mod) => __copyProps(__defProp({}, "__esModule", { value: true }), mod);

// client/core/feature.ts
function logFailure(what, error) {
  console.error(`prompt-file-injector: ${what} failed`, error);
}
async function startFeature(ctx, name, load) {
  try {
    const feature = await load();
    ctx.inject(feature.inject, (scoped) => {
      try {
        feature.apply(scoped);
      } catch (error) {
        logFailure(`starting ${name}`, error);
      }
    });
  } catch (error) {
    logFailure(`loading ${name}`, error);
  }
}
var init_feature = __esm({
  "client/core/feature.ts"() {
    "use strict";
  }
});

// client/core/styles.ts
var styles_exports = {};
__export(styles_exports, {
  apply: () => apply,
  inject: () => inject
});
function apply(ctx) {
  ctx.effect(() => {
    const style = document.head.appendChild(document.createElement("style"));
    style.textContent = BUNDLED_CSS;
    return () => style.remove();
  });
}
var inject;
var init_styles = __esm({
  "client/core/styles.ts"() {
    "use strict";
    inject = [];
  }
});

// client/core/store.ts
function useStore(store) {
  return (0, import_react.useSyncExternalStore)(store.subscribe, store.getSnapshot);
}
var import_react, Store;
var init_store = __esm({
  "client/core/store.ts"() {
    "use strict";
    import_react = require("react");
    Store = class {
      #value;
      #listeners = /* @__PURE__ */ new Set();
      constructor(initial) {
        this.#value = initial;
      }
      getSnapshot = () => this.#value;
      subscribe = (listener) => {
        this.#listeners.add(listener);
        return () => this.#listeners.delete(listener);
      };
      set(value) {
        this.#value = value;
        for (const listener of this.#listeners) listener();
      }
      /** Holds `read()`, now and after every change of `source`. */
      follow(source, read) {
        this.set(read());
        return source.subscribe(() => this.set(read()));
      }
    };
  }
});

// client/core/language.ts
var language_exports = {};
__export(language_exports, {
  apply: () => apply2,
  currentLanguage: () => currentLanguage,
  currentText: () => currentText,
  defineMessages: () => defineMessages,
  inject: () => inject2,
  useLanguage: () => useLanguage,
  useText: () => useText
});
function defineMessages(en, zh) {
  return { en, zh };
}
function useText(messages16) {
  return messages16[useStore(language)];
}
function currentText(messages16) {
  return messages16[readLanguage()];
}
function currentLanguage() {
  return readLanguage();
}
function useLanguage() {
  return useStore(language);
}
function apply2(ctx) {
  const { locale } = ctx;
  readLanguage = () => locale.resolveText({ en: "en", zh: "zh" }) === "zh" ? "zh" : "en";
  ctx.effect(() => language.follow(locale, readLanguage));
}
var language, readLanguage, inject2;
var init_language = __esm({
  "client/core/language.ts"() {
    "use strict";
    init_store();
    language = new Store("en");
    readLanguage = language.getSnapshot;
    inject2 = ["locale"];
  }
});

// client/core/workspaces.ts
var workspaces_exports = {};
__export(workspaces_exports, {
  apply: () => apply3,
  inject: () => inject3,
  openChatId: () => openChatId,
  useChatWorkspace: () => useChatWorkspace,
  useWorkspaces: () => useWorkspaces
});
function useWorkspaces() {
  return useStore(workspaces);
}
function useChatWorkspace() {
  const chatId = useStore(openChatId) ?? "";
  return useWorkspaces().find(({ sessionIds }) => sessionIds.includes(chatId));
}
function apply3(ctx) {
  const { list } = ctx.workspaces;
  ctx.effect(() => workspaces.follow(list, () => list.getSnapshot().items));
  ctx.inject(["uiWorkspace"], (scoped) => {
    const selection = scoped.get("uiWorkspace")?.selection;
    if (!selection) return;
    const read = () => selection.getSnapshot().subagentAddress?.parentSessionId ?? selection.getSnapshot().sessionId;
    scoped.effect(() => openChatId.follow(selection, read));
  });
}
var workspaces, openChatId, inject3;
var init_workspaces = __esm({
  "client/core/workspaces.ts"() {
    "use strict";
    init_store();
    workspaces = new Store([]);
    openChatId = new Store(void 0);
    inject3 = ["workspaces"];
  }
});

// client/core/route.ts
function rethrowWorded(error) {
  throw error instanceof TypeError ? new Unreachable(currentText(messages).noAnswer) : error;
}
async function call(method, params, signal) {
  const response = await fetch("api/prompt-file-injector/call", {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ method, params, language: currentLanguage() }),
    signal
  }).catch(rethrowWorded);
  if (!response.headers.get("content-type")?.includes("json")) {
    if (GATEWAY_STATUSES.includes(response.status)) throw new Unreachable(currentText(messages).noAnswer);
    throw new CallError({ message: currentText(messages).badAnswer(response.status, method) });
  }
  const answer = await response.json().catch(rethrowWorded);
  if (answer.error) throw new CallError(answer.error);
  return answer.result;
}
var messages, CallError, Unreachable, GATEWAY_STATUSES;
var init_route = __esm({
  "client/core/route.ts"() {
    "use strict";
    init_language();
    messages = defineMessages(
      {
        badAnswer: (status, method) => `dsh answered HTTP ${status} to ${method}.`,
        noAnswer: "dsh cannot be reached. Check that it runs, and your connection to it."
      },
      {
        badAnswer: (status, method) => `dsh 对 ${method} 返回了 HTTP ${status}。`,
        noAnswer: "无法连接到 dsh。请检查它是否在运行，以及你的网络连接。"
      }
    );
    CallError = class extends Error {
      /** `unknown-method` when the method's row is switched off. */
      code;
      data;
      constructor(failure) {
        super(failure.message);
        this.code = failure.code;
        this.data = failure.data;
      }
    };
    Unreachable = class extends Error {
    };
    GATEWAY_STATUSES = [502, 503, 504];
  }
});

// client/ui/format.ts
function formatCount(count2) {
  return whole.format(count2);
}
function formatBytes(bytes) {
  if (bytes < 1024) return `${whole.format(bytes)} B`;
  return bytes < 1024 ** 2 ? `${tenths.format(bytes / 1024)} KB` : `${tenths.format(bytes / 1024 ** 2)} MB`;
}
function classes(...names) {
  return names.filter(Boolean).join(" ");
}
function withoutTerminalCodes(text) {
  return text.replace(TERMINAL_CODES, "");
}
function plainChildren(children) {
  return import_react2.Children.map(children, (child) => typeof child === "string" ? withoutTerminalCodes(child) : child);
}
function withPathsFrom(folder, text) {
  const separator = /([\\/])[^\\/]+$/.exec(folder ?? "")?.[1];
  if (!separator) return text;
  const prefix = folder + separator;
  return text.replaceAll(prefix, (_, at) => /[\w/\\.~-]/.test(text[at - 1] ?? "") ? prefix : "");
}
function withShortPaths(folder, text) {
  const name = /[\\/]([^\\/]+)$/.exec(folder ?? "")?.[1];
  if (!folder || !name) return text;
  const relative = withPathsFrom(folder, text);
  return relative.replaceAll(
    folder,
    (_, at) => /[\w/\\-]/.test(relative[at + folder.length] ?? "") ? folder : name
  );
}
var import_react2, whole, tenths, TERMINAL_CODES;
var init_format = __esm({
  "client/ui/format.ts"() {
    "use strict";
    import_react2 = require("react");
    whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
    tenths = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
    TERMINAL_CODES = /\u001b\[[0-?]*[ -/]*[@-~]|\u001b\][^\u0007\u001b]*(\u0007|\u001b\\)/g;
  }
});

// client/ui/Icon.tsx
function Icon({ name, size = 16 }) {
  return /* @__PURE__ */ (0, import_jsx_runtime.jsx)("svg", { className: "pfi-icon", width: size, height: size, viewBox: "0 0 16 16", "aria-hidden": "true", children: /* @__PURE__ */ (0, import_jsx_runtime.jsx)("path", { d: PATHS[name] }) });
}
var import_jsx_runtime, CIRCLE, PATHS;
var init_Icon = __esm({
  "client/ui/Icon.tsx"() {
    "use strict";
    import_jsx_runtime = require("react/jsx-runtime");
    CIRCLE = "M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0Z";
    PATHS = {
      plus: "M8 3v10M3 8h10",
      close: "m4 4 8 8m0-8-8 8",
      check: "m3 8.5 3.3 3.3L13 4.5",
      up: "M8 13V3M4 7l4-4 4 4",
      down: "M8 3v10M4 9l4 4 4-4",
      chevronDown: "m4 6 4 4 4-4",
      chevronRight: "m6 4 4 4-4 4",
      trash: "M2.5 4h11M6 4V2.5h4V4M4 4l.6 9.5h6.8L12 4M6.7 6.5V11m2.6-4.5V11",
      edit: "m2.5 13.5.7-3 7.8-7.8 2.3 2.3-7.8 7.8-3 .7ZM9.5 4.2l2.3 2.3",
      refresh: "M13.3 9A5.4 5.4 0 1 1 12.5 5M13 2v3.3H9.7",
      play: "M4.5 3v10l8-5-8-5Z",
      stop: "M4 4h8v8H4Z",
      copy: "M5.5 5.5h8v8h-8ZM3 10.5h-.5v-8h8V3",
      search: "M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0Zm-1.2 3.3 3.2 3.2",
      eye: "M1.5 8S4 3.5 8 3.5 14.5 8 14.5 8 12 12.5 8 12.5 1.5 8 1.5 8ZM10 8a2 2 0 1 1-4 0 2 2 0 0 1 4 0Z",
      file: "M3.5 2h6l3 3v9h-9ZM9.5 2v3h3M6 8.5h4M6 11h4",
      folder: "M2 3.5h4.3l1.5 1.7H14v7.3H2Z",
      commit: "M10.7 8a2.7 2.7 0 1 1-5.4 0 2.7 2.7 0 0 1 5.4 0ZM1.5 8h3.8m5.4 0h3.8",
      terminal: "M2 3h12v10H2Zm2.5 3 2 2-2 2M8.5 10h3",
      sliders: "M2.5 5h5m3 0h3m-11 6h3m3 0h5M10.5 5a1.5 1.5 0 1 1-3 0 1.5 1.5 0 0 1 3 0Zm-2 6a1.5 1.5 0 1 1-3 0 1.5 1.5 0 0 1 3 0Z",
      help: `${CIRCLE}M6.3 6.5a1.7 1.7 0 1 1 2.5 1.5c-.5.3-.8.6-.8 1.2M8 11.2v.1`,
      info: `${CIRCLE}M8 7.5V11M8 5.1v.1`,
      warning: "M8 2.3 14.3 13.3H1.7ZM8 6.5v3.2M8 11.4v.1"
    };
  }
});

// client/ui/Button.tsx
function actOnce(props) {
  if ("aria-expanded" in props || "aria-pressed" in props) return props;
  return {
    ...props,
    onClick(event) {
      if (event.detail > 1) event.preventDefault();
      else props.onClick?.(event);
    },
    onKeyDown(event) {
      if (event.repeat && event.key === "Enter") event.preventDefault();
      else props.onKeyDown?.(event);
    }
  };
}
function Button({ variant = "outline", size = "md", icon, className, children, ...native }) {
  return /* @__PURE__ */ (0, import_jsx_runtime2.jsxs)(
    "button",
    {
      type: "button",
      className: classes("pfi-button", className),
      "data-variant": variant,
      "data-size": size,
      ...actOnce(native),
      children: [
        icon && /* @__PURE__ */ (0, import_jsx_runtime2.jsx)(Icon, { name: icon, size: size === "sm" ? 14 : 16 }),
        children
      ]
    }
  );
}
function IconButton({ icon, label, danger, className, ...native }) {
  return /* @__PURE__ */ (0, import_jsx_runtime2.jsx)(
    "button",
    {
      type: "button",
      className: classes("pfi-icon-button", className),
      "data-danger": danger || void 0,
      "aria-label": label,
      title: label,
      ...actOnce(native),
      children: /* @__PURE__ */ (0, import_jsx_runtime2.jsx)(Icon, { name: icon })
    }
  );
}
var import_jsx_runtime2;
var init_Button = __esm({
  "client/ui/Button.tsx"() {
    "use strict";
    init_format();
    init_Icon();
    import_jsx_runtime2 = require("react/jsx-runtime");
  }
});

// client/ui/Layout.tsx
function Stack({ gap = 12, className, ...native }) {
  return /* @__PURE__ */ (0, import_jsx_runtime3.jsx)("div", { className: classes("pfi-stack", className), style: { gap }, ...native });
}
function Inline({ gap = 8, className, ...native }) {
  return /* @__PURE__ */ (0, import_jsx_runtime3.jsx)("div", { className: classes("pfi-inline", className), style: { gap }, ...native });
}
function Note({ tone, children }) {
  return /* @__PURE__ */ (0, import_jsx_runtime3.jsx)("div", { className: "pfi-note", "data-tone": tone, role: tone === "danger" ? "alert" : void 0, children: childrenWithCode(children) });
}
function Code({ children }) {
  return /* @__PURE__ */ (0, import_jsx_runtime3.jsx)("code", { className: "pfi-mono pfi-code", children });
}
function Quoted({ children }) {
  return /* @__PURE__ */ (0, import_jsx_runtime3.jsx)("code", { className: "pfi-mono pfi-code pfi-quoted", children });
}
function WithCode({ text }) {
  return withoutTerminalCodes(text).split(/(!?`[^`\n]+`)/).map((part, index) => index % 2 ? /* @__PURE__ */ (0, import_jsx_runtime3.jsx)(Quoted, { children: part.replace(/^`(.*)`$/, "$1") }, index) : part);
}
function childrenWithCode(children) {
  return import_react3.Children.map(children, (child) => typeof child === "string" ? /* @__PURE__ */ (0, import_jsx_runtime3.jsx)(WithCode, { text: child }) : child);
}
function CodeBlock({ label, text, maxHeight = 320, wrap = true, showsEnd = false }) {
  const style = { maxHeight, whiteSpace: wrap ? "pre-wrap" : "pre" };
  const [box, mark] = [(0, import_react3.useRef)(null), (0, import_react3.useRef)(null)];
  const plain = withoutTerminalCodes(text);
  const errorLine = showsEnd && plain.split("\n").findLast((line) => ERROR_LINE.test(line));
  const markAt = errorLine ? plain.lastIndexOf(errorLine) : plain.length;
  (0, import_react3.useLayoutEffect)(() => {
    if (!box.current || !mark.current) return;
    const below = mark.current.getBoundingClientRect().top - box.current.getBoundingClientRect().top;
    box.current.scrollTop += below - box.current.clientHeight / 2;
  }, [plain, box, mark]);
  return /* @__PURE__ */ (0, import_jsx_runtime3.jsxs)("pre", { ref: box, className: "pfi-mono pfi-code-block", style, role: "region", "aria-label": label, tabIndex: 0, children: [
    plain.slice(0, markAt),
    showsEnd && /* @__PURE__ */ (0, import_jsx_runtime3.jsx)("span", { ref: mark }),
    plain.slice(markAt)
  ] });
}
function Section({ title, aside, description, actions, children }) {
  return /* @__PURE__ */ (0, import_jsx_runtime3.jsxs)("section", { className: "pfi-section", "aria-label": title, children: [
    /* @__PURE__ */ (0, import_jsx_runtime3.jsxs)("header", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime3.jsx)("h2", { children: title }),
      /* @__PURE__ */ (0, import_jsx_runtime3.jsx)("span", { className: "pfi-section-aside", children: aside }),
      actions
    ] }),
    description && /* @__PURE__ */ (0, import_jsx_runtime3.jsx)(Note, { children: description }),
    children
  ] });
}
function List({ label, children }) {
  return /* @__PURE__ */ (0, import_jsx_runtime3.jsx)("ul", { className: "pfi-list", "aria-label": label, children });
}
function ListRow({ title, badges, description, actions, muted, children }) {
  return /* @__PURE__ */ (0, import_jsx_runtime3.jsxs)("li", { className: "pfi-row", "data-muted": muted || void 0, children: [
    /* @__PURE__ */ (0, import_jsx_runtime3.jsxs)("div", { className: "pfi-row-head", children: [
      /* @__PURE__ */ (0, import_jsx_runtime3.jsxs)("div", { className: "pfi-grow", children: [
        /* @__PURE__ */ (0, import_jsx_runtime3.jsxs)("div", { className: "pfi-row-title", children: [
          /* @__PURE__ */ (0, import_jsx_runtime3.jsx)("span", { children: title }),
          badges
        ] }),
        description && /* @__PURE__ */ (0, import_jsx_runtime3.jsx)(Note, { children: description })
      ] }),
      actions
    ] }),
    children
  ] });
}
function EmptyState({ title, action, children }) {
  return /* @__PURE__ */ (0, import_jsx_runtime3.jsxs)("div", { className: "pfi-empty", children: [
    /* @__PURE__ */ (0, import_jsx_runtime3.jsx)("strong", { children: title }),
    children && /* @__PURE__ */ (0, import_jsx_runtime3.jsx)("div", { children }),
    action
  ] });
}
function Fold({
  title,
  defaultOpen = false,
  children
}) {
  const [open, setOpen] = (0, import_react3.useState)(defaultOpen);
  return /* @__PURE__ */ (0, import_jsx_runtime3.jsxs)("div", { className: "pfi-fold", children: [
    /* @__PURE__ */ (0, import_jsx_runtime3.jsxs)("button", { type: "button", "aria-expanded": open, onClick: () => setOpen(!open), children: [
      /* @__PURE__ */ (0, import_jsx_runtime3.jsx)(Icon, { name: open ? "chevronDown" : "chevronRight", size: 14 }),
      title
    ] }),
    open && children
  ] });
}
var import_react3, import_jsx_runtime3, ERROR_LINE;
var init_Layout = __esm({
  "client/ui/Layout.tsx"() {
    "use strict";
    import_react3 = require("react");
    init_format();
    init_Icon();
    import_jsx_runtime3 = require("react/jsx-runtime");
    ERROR_LINE = /\b(error|failed|fatal)\b/i;
  }
});

// client/ui/messages.ts
var messages2;
var init_messages = __esm({
  "client/ui/messages.ts"() {
    "use strict";
    init_language();
    messages2 = defineMessages(
      {
        cancel: "Cancel",
        close: "Close",
        dismiss: "Dismiss",
        showSecret: "Show the hidden text",
        failedAfterLeaving: "Something that you started on another page failed",
        delete: "Delete",
        edit: "Edit",
        save: "Save",
        discard: "Discard",
        discardTitle: "Discard your changes?",
        discardBody: "They have not been saved.",
        overwrite: "Save mine anyway",
        loadTheirs: "Load the new text",
        refresh: "Refresh",
        retry: "Try again",
        loading: "Loading…",
        scope: "Scope",
        global: "Global",
        about: (topic) => `About: ${topic}`,
        answerOf: (command) => `Answer of /${command}`,
        topics: {
          sidecar: "Prompt File Injector",
          skills: "Skills",
          agents: "Agents",
          settings: "Project settings",
          mcp: "MCP servers"
        },
        rowOff: "This part of the plugin is switched off. Switch it on under Components on the plugin’s page."
      },
      {
        cancel: "取消",
        close: "关闭",
        dismiss: "关闭提示",
        showSecret: "显示隐藏的内容",
        failedAfterLeaving: "你在其他页面发起的操作失败了",
        delete: "删除",
        edit: "编辑",
        save: "保存",
        discard: "放弃",
        discardTitle: "放弃修改？",
        discardBody: "这些修改还没有保存。",
        overwrite: "仍然保存我的版本",
        loadTheirs: "载入新内容",
        refresh: "刷新",
        retry: "重试",
        loading: "加载中…",
        scope: "范围",
        global: "全局",
        about: (topic) => `说明：${topic}`,
        answerOf: (command) => `/${command} 的回答`,
        topics: { sidecar: "提示词文件注入", skills: "技能", agents: "代理", settings: "项目设置", mcp: "MCP 服务器" },
        rowOff: "插件的这一部分已关闭。请在插件页面的“组件”中开启。"
      }
    );
  }
});

// client/ui/Banner.tsx
function reveal(element) {
  element?.scrollIntoView({ block: "nearest" });
}
function Banner({ tone = "info", title, actions, scrollTo, below, children }) {
  return /* @__PURE__ */ (0, import_jsx_runtime4.jsxs)(
    "div",
    {
      ref: scrollTo ? reveal : void 0,
      className: "pfi-banner",
      "data-tone": tone,
      role: tone === "danger" ? "alert" : "status",
      children: [
        /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(Icon, { name: ICONS[tone] }),
        /* @__PURE__ */ (0, import_jsx_runtime4.jsxs)("div", { className: "pfi-banner-text", children: [
          title && /* @__PURE__ */ (0, import_jsx_runtime4.jsx)("strong", { children: title }),
          childrenWithCode(children)
        ] }),
        actions && /* @__PURE__ */ (0, import_jsx_runtime4.jsx)("div", { className: "pfi-banner-actions", children: actions }),
        below
      ]
    }
  );
}
function ErrorBanner({ error, title, onRetry }) {
  const t = useText(messages2);
  if (!error) return null;
  if (error instanceof CallError && error.code === "unknown-method") return /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(Banner, { tone: "neutral", children: t.rowOff });
  return /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(
    Banner,
    {
      scrollTo: true,
      tone: "danger",
      title,
      actions: onRetry && /* @__PURE__ */ (0, import_jsx_runtime4.jsx)(Button, { size: "sm", onClick: () => onRetry(), children: t.retry }),
      children: error.message
    }
  );
}
var import_jsx_runtime4, ICONS;
var init_Banner = __esm({
  "client/ui/Banner.tsx"() {
    "use strict";
    init_language();
    init_route();
    init_Button();
    init_Icon();
    init_Layout();
    init_messages();
    import_jsx_runtime4 = require("react/jsx-runtime");
    ICONS = {
      neutral: "info",
      info: "info",
      success: "check",
      warning: "warning",
      danger: "warning"
    };
  }
});

// client/core/slots.tsx
function addToSlot(ctx, options, View) {
  const Guarded = (props) => /* @__PURE__ */ (0, import_jsx_runtime5.jsx)(Boundary, { slot: options.name, children: /* @__PURE__ */ (0, import_jsx_runtime5.jsx)(View, { ...props }) });
  return ctx.slots.inject(options.name, () => ctx.slots.register(options, Guarded));
}
function addPluginsTab(ctx, tab, View) {
  return addToSlot(ctx, { name: "plugins.tab", ...tab }, View);
}
var import_react4, import_jsx_runtime5, Boundary;
var init_slots = __esm({
  "client/core/slots.tsx"() {
    "use strict";
    import_react4 = require("react");
    init_Banner();
    init_feature();
    import_jsx_runtime5 = require("react/jsx-runtime");
    Boundary = class extends import_react4.Component {
      state = {};
      static getDerivedStateFromError(error) {
        return { error };
      }
      componentDidCatch(error) {
        logFailure(`rendering ${this.props.slot}`, error);
      }
      render() {
        return this.state.error ? /* @__PURE__ */ (0, import_jsx_runtime5.jsx)(ErrorBanner, { error: this.state.error }) : this.props.children;
      }
    };
  }
});

// client/core/dock.tsx
function addToDock(ctx, entry, View) {
  function Docked({ sessionId, session, input, inputActions }) {
    const held = session.pendingSubmissions.filter((sent) => sent.placement !== "queued" && sent.attachments.length > 0);
    function attach(files) {
      const conversation = ctx.get("conversation");
      const drafts = conversation?.createDrafts(sessionId, files) ?? [];
      const isAttached = drafts.length === files.length && inputActions.addAttachments(drafts.map(({ id }) => id));
      if (!isAttached) conversation?.releaseDraftAttachments(drafts);
      return isAttached;
    }
    return /* @__PURE__ */ (0, import_jsx_runtime6.jsx)("div", { className: "pfi-dock", children: /* @__PURE__ */ (0, import_jsx_runtime6.jsx)(
      View,
      {
        sessionId,
        isBlank: session.blank && !session.running && !session.promptAttempted,
        isRunning: session.running,
        draft: input.draft,
        setDraft: inputActions.setDraft,
        hasAttachments: input.attachmentIds.length > 0,
        attach,
        heldRequestIds: held.map(({ requestId }) => requestId)
      },
      sessionId
    ) });
  }
  return addToSlot(ctx, { name: "conversation.input.dock", ...entry }, Docked);
}
var import_jsx_runtime6;
var init_dock = __esm({
  "client/core/dock.tsx"() {
    "use strict";
    init_slots();
    import_jsx_runtime6 = require("react/jsx-runtime");
  }
});

// client/core/roots.ts
function noteProjectRoot(sessionId, root) {
  roots.set({ ...roots.getSnapshot(), [sessionId]: root });
}
function useProjectRoot(sessionId) {
  return useStore(roots)[sessionId];
}
var roots;
var init_roots = __esm({
  "client/core/roots.ts"() {
    "use strict";
    init_store();
    roots = new Store({});
  }
});

// client/core/sessions.ts
async function openSession(ctx, sessionId) {
  await ctx.sessions.refresh();
  ctx.uiWorkspace.openSession(sessionId);
}
var init_sessions = __esm({
  "client/core/sessions.ts"() {
    "use strict";
  }
});

// client/core/unsaved.ts
function warnBeforeLeaving(isUnsaved) {
  const warn = (event) => {
    if (isUnsaved()) event.preventDefault();
  };
  window.addEventListener("beforeunload", warn);
  return () => window.removeEventListener("beforeunload", warn);
}
function useLeaveWarning(isUnsaved) {
  (0, import_react5.useEffect)(() => isUnsaved ? warnBeforeLeaving(() => true) : void 0, [isUnsaved]);
}
function reportLateFailure(message) {
  lateFailures.set([.../* @__PURE__ */ new Set([...lateFailures.getSnapshot(), message])]);
  return () => dismissLateFailure(message);
}
function dismissLateFailure(message) {
  lateFailures.set(lateFailures.getSnapshot().filter((other) => other !== message));
}
var import_react5, lateFailures;
var init_unsaved = __esm({
  "client/core/unsaved.ts"() {
    "use strict";
    import_react5 = require("react");
    init_store();
    lateFailures = new Store([]);
  }
});

// client/core/useCall.ts
function asError(thrown) {
  return thrown instanceof Error ? thrown : new Error(String(thrown));
}
function useCall(method, params, { keepPrevious = false, delayMs = 0 } = {}) {
  const request = params === null ? null : JSON.stringify([method, params]);
  const language2 = useLanguage();
  const [round, setRound] = (0, import_react6.useState)(0);
  const [answer, setAnswer] = (0, import_react6.useState)();
  (0, import_react6.useEffect)(() => {
    if (request === null) return;
    const abort = new AbortController();
    let timer = setTimeout(async () => {
      const [name, values] = JSON.parse(request);
      const outcome = await call(name, values, abort.signal).then(
        (data) => ({ data }),
        (error) => ({ error: asError(error) })
      );
      if (abort.signal.aborted) return;
      const isCutOff = outcome.error instanceof Unreachable;
      setAnswer((last) => ({ ...isCutOff && last?.request === request && last, request, round, ...outcome }));
      if (isCutOff) timer = setTimeout(() => setRound(round + 1), RETRY_MS);
    }, delayMs);
    return () => {
      clearTimeout(timer);
      abort.abort();
    };
  }, [request, round, delayMs, language2]);
  const isCurrent = answer?.request === request;
  const shown = isCurrent || keepPrevious && request !== null ? answer : void 0;
  return {
    data: shown?.data,
    error: shown?.error,
    loading: request !== null && !(isCurrent && answer.round === round),
    reload: (0, import_react6.useCallback)(() => setRound((previous) => previous + 1), [])
  };
}
function usePolling({ loading, reload }, delayMs) {
  (0, import_react6.useEffect)(() => {
    if (loading || !delayMs) return;
    const timer = setInterval(() => document.hidden || reload(), delayMs);
    return () => clearInterval(timer);
  }, [loading, delayMs, reload]);
}
function useAction() {
  const [running, setRunning] = (0, import_react6.useState)(0);
  const [error, setError] = (0, import_react6.useState)();
  const isMounted = (0, import_react6.useRef)(true);
  (0, import_react6.useEffect)(() => {
    isMounted.current = true;
    return () => void (isMounted.current = false);
  }, []);
  const run = (0, import_react6.useCallback)(async (work) => {
    setRunning((count2) => count2 + 1);
    setError(void 0);
    try {
      await work();
      return true;
    } catch (thrown) {
      if (isMounted.current) setError(asError(thrown));
      else reportLateFailure(asError(thrown).message);
      return false;
    } finally {
      setRunning((count2) => count2 - 1);
    }
  }, []);
  return { run, busy: running > 0, error, clearError: (0, import_react6.useCallback)(() => setError(void 0), []) };
}
var import_react6, RETRY_MS;
var init_useCall = __esm({
  "client/core/useCall.ts"() {
    "use strict";
    import_react6 = require("react");
    init_language();
    init_route();
    init_unsaved();
    RETRY_MS = 3e3;
  }
});

// client/core/index.ts
var init_core = __esm({
  "client/core/index.ts"() {
    "use strict";
    init_dock();
    init_language();
    init_roots();
    init_route();
    init_sessions();
    init_slots();
    init_store();
    init_unsaved();
    init_useCall();
    init_workspaces();
  }
});

// client/ui/LateFailures.tsx
var LateFailures_exports = {};
__export(LateFailures_exports, {
  apply: () => apply4,
  inject: () => inject4
});
function LateFailures() {
  const t = useText(messages2);
  const failures = useStore(lateFailures);
  if (!failures.length) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime7.jsx)("div", { className: "pfi-late-failures", children: failures.map((message) => /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(
    Banner,
    {
      tone: "danger",
      title: t.failedAfterLeaving,
      actions: /* @__PURE__ */ (0, import_jsx_runtime7.jsx)(IconButton, { icon: "close", label: t.dismiss, onClick: () => dismissLateFailure(message) }),
      children: message
    },
    message
  )) });
}
function apply4(ctx) {
  addToSlot(ctx, { name: "shell.overlay", id: "prompt-file-injector-failures", order: 100 }, LateFailures);
}
var import_jsx_runtime7, inject4;
var init_LateFailures = __esm({
  "client/ui/LateFailures.tsx"() {
    "use strict";
    init_core();
    init_unsaved();
    init_Banner();
    init_Button();
    init_messages();
    import_jsx_runtime7 = require("react/jsx-runtime");
    inject4 = ["slots"];
  }
});

// client/ui/Badge.tsx
function Badge({ tone = "neutral", title, children }) {
  return /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("span", { className: "pfi-badge", "data-tone": tone, title, children });
}
function StatusDot({ tone, children }) {
  return /* @__PURE__ */ (0, import_jsx_runtime8.jsx)("span", { className: "pfi-status", "data-tone": tone, children: plainChildren(children) });
}
var import_jsx_runtime8;
var init_Badge = __esm({
  "client/ui/Badge.tsx"() {
    "use strict";
    init_format();
    import_jsx_runtime8 = require("react/jsx-runtime");
  }
});

// client/ui/Choice.tsx
function Switch({ checked, onChange, disabled, label }) {
  return /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(
    "button",
    {
      type: "button",
      role: "switch",
      className: "pfi-switch",
      "aria-checked": checked,
      "aria-label": label,
      disabled,
      onClick: () => onChange(!checked)
    }
  );
}
function Checkbox({ checked, onChange, disabled, children }) {
  return /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("label", { className: "pfi-check", children: [
    /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(
      "input",
      {
        type: "checkbox",
        checked,
        disabled,
        onChange: (event) => onChange(event.target.checked)
      }
    ),
    /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("span", { children })
  ] });
}
function Select(props) {
  const { label, value, options, onChange, disabled, size = "md", className } = props;
  return /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("span", { className: classes("pfi-select", className), "data-size": size, children: [
    /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(
      "select",
      {
        "aria-label": label,
        value: value ?? "",
        disabled,
        onChange: (event) => onChange(event.target.value),
        children: options.map((option) => /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("option", { value: option.value, disabled: option.disabled, title: option.description, children: option.label }, option.value))
      }
    ),
    /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(Icon, { name: "chevronDown", size: 14 })
  ] });
}
function Radios(props) {
  const { label, value, options, onChange, disabled, size = "md", className, segmented } = props;
  const group = (0, import_react7.useId)();
  return /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(
    "div",
    {
      role: "radiogroup",
      "aria-label": label,
      className: classes(segmented ? "pfi-segmented" : "pfi-radios", className),
      "data-size": size,
      children: options.map((option) => /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)(
        "label",
        {
          className: segmented ? void 0 : "pfi-check",
          title: segmented ? option.description : void 0,
          children: [
            /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(
              "input",
              {
                type: "radio",
                name: group,
                checked: option.value === value,
                disabled: disabled || option.disabled,
                onChange: () => onChange(option.value)
              }
            ),
            /* @__PURE__ */ (0, import_jsx_runtime9.jsxs)("span", { children: [
              option.label,
              !segmented && option.description && /* @__PURE__ */ (0, import_jsx_runtime9.jsx)("small", { children: option.description })
            ] })
          ]
        },
        option.value
      ))
    }
  );
}
function Segmented(props) {
  return /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(Radios, { ...props, segmented: true });
}
function RadioGroup(props) {
  return /* @__PURE__ */ (0, import_jsx_runtime9.jsx)(Radios, { ...props, segmented: false });
}
var import_react7, import_jsx_runtime9;
var init_Choice = __esm({
  "client/ui/Choice.tsx"() {
    "use strict";
    import_react7 = require("react");
    init_format();
    init_Icon();
    import_jsx_runtime9 = require("react/jsx-runtime");
  }
});

// client/ui/ReportText.tsx
function Cells({ text }) {
  return text.split(WIDE).map(
    (part, at) => at % 2 ? /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("span", { className: "pfi-wide", style: { width: `${2 * part.length}ch` }, children: part }, at) : part
  );
}
function ReportText({ label, text }) {
  return /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("div", { className: "pfi-mono pfi-code-block pfi-report", role: "region", "aria-label": label, tabIndex: 0, children: withoutTerminalCodes(text).split("\n").map((line, index) => {
    const leadingCells = /^.* {2}(?=\S)/.exec(line)?.[0] ?? "";
    const indent = columnsOf(leadingCells);
    const minWidth = Math.min(columnsOf(line), indent + MIN_LAST_COLUMN);
    const style = { "--pfi-indent": `${indent}ch`, "--pfi-line-width": `${minWidth}ch` };
    return /* @__PURE__ */ (0, import_jsx_runtime10.jsxs)("div", { style, children: [
      /* @__PURE__ */ (0, import_jsx_runtime10.jsx)("span", { className: "pfi-cells", children: /* @__PURE__ */ (0, import_jsx_runtime10.jsx)(Cells, { text: leadingCells }) }),
      line.slice(leadingCells.length) || " "
    ] }, index);
  }) });
}
var import_jsx_runtime10, MIN_LAST_COLUMN, WIDE, columnsOf;
var init_ReportText = __esm({
  "client/ui/ReportText.tsx"() {
    "use strict";
    init_format();
    import_jsx_runtime10 = require("react/jsx-runtime");
    MIN_LAST_COLUMN = 28;
    WIDE = /([\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60]+)/;
    columnsOf = (text) => text.split(WIDE).reduce((sum, part, at) => sum + part.length * (at % 2 ? 2 : 1), 0);
  }
});

// client/ui/CommandAnswer.tsx
function CommandAnswer({ sessionId, answer, onDismiss }) {
  const t = useText(messages2);
  const root = useProjectRoot(sessionId);
  const { command, topic = "", kind } = answer;
  const topics = t.topics;
  const shorten = command === "injected" ? withShortPaths : withPathsFrom;
  const text = shorten(command === "project" ? void 0 : root, answer.text ?? "");
  const isReport = kind !== "error" && text.includes("\n");
  return /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(
    Banner,
    {
      tone: kind === "error" ? "danger" : "neutral",
      title: topics[topic] ?? `/${command}`,
      actions: onDismiss && /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(IconButton, { icon: "close", label: t.dismiss, onClick: onDismiss }),
      below: isReport && /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(ReportText, { label: t.answerOf(command), text }),
      children: !isReport && text
    }
  );
}
function CommandRow({ sessionId, node: { name, args, outcome } }) {
  const t = useText(messages2);
  const topic = /--notice (\w+)$/.exec(args ?? "")?.[1];
  const answer = { command: name, topic, ...outcome ?? { kind: "success", text: t.loading } };
  return /* @__PURE__ */ (0, import_jsx_runtime11.jsx)(CommandAnswer, { sessionId, answer });
}
var import_jsx_runtime11;
var init_CommandAnswer = __esm({
  "client/ui/CommandAnswer.tsx"() {
    "use strict";
    init_language();
    init_roots();
    init_Banner();
    init_Button();
    init_format();
    init_messages();
    init_ReportText();
    import_jsx_runtime11 = require("react/jsx-runtime");
  }
});

// client/ui/Dialog.tsx
function Dialog({ title, onClose, onSubmit, footer, width = 560, children }) {
  const t = useText(messages2);
  const ref = (0, import_react8.useRef)(null);
  (0, import_react8.useLayoutEffect)(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector(":is(input, textarea, select, footer button):enabled")?.focus();
    return () => dialog?.close();
  }, []);
  return /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(
    "dialog",
    {
      ref,
      className: "pfi-dialog",
      style: { width },
      "aria-label": title,
      onKeyDown: (event) => {
        if (event.key !== "Escape" || event.defaultPrevented || event.nativeEvent.isComposing) return;
        if (event.target.closest("option")) return;
        event.preventDefault();
        event.stopPropagation();
        onClose();
      },
      onCancel: (event) => {
        if (event.target !== event.currentTarget) return;
        event.preventDefault();
        onClose();
      },
      children: /* @__PURE__ */ (0, import_jsx_runtime12.jsxs)(
        "form",
        {
          onSubmit: (event) => {
            event.preventDefault();
            event.stopPropagation();
            onSubmit?.();
          },
          children: [
            /* @__PURE__ */ (0, import_jsx_runtime12.jsxs)("header", { children: [
              /* @__PURE__ */ (0, import_jsx_runtime12.jsx)("h2", { children: title }),
              /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(IconButton, { icon: "close", label: t.close, onClick: onClose })
            ] }),
            /* @__PURE__ */ (0, import_jsx_runtime12.jsx)("div", { className: "pfi-dialog-body", children }),
            footer && /* @__PURE__ */ (0, import_jsx_runtime12.jsx)("footer", { children: footer })
          ]
        }
      )
    }
  );
}
function ConfirmDialog({ title, confirmLabel, danger, onConfirm, onClose, children }) {
  const t = useText(messages2);
  const action = useAction();
  const confirm = async () => {
    if (await action.run(async () => onConfirm())) onClose();
  };
  const footer = /* @__PURE__ */ (0, import_jsx_runtime12.jsxs)(import_jsx_runtime12.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Button, { onClick: onClose, children: t.cancel }),
    /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(Button, { variant: danger ? "danger" : "primary", disabled: action.busy, onClick: confirm, children: confirmLabel })
  ] });
  return /* @__PURE__ */ (0, import_jsx_runtime12.jsxs)(Dialog, { title, onClose, footer, width: 420, children: [
    /* @__PURE__ */ (0, import_jsx_runtime12.jsx)("div", { children }),
    /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(ErrorBanner, { error: action.error })
  ] });
}
function DeleteDialog(props) {
  return /* @__PURE__ */ (0, import_jsx_runtime12.jsx)(ConfirmDialog, { ...props, confirmLabel: useText(messages2).delete, danger: true });
}
var import_react8, import_jsx_runtime12;
var init_Dialog = __esm({
  "client/ui/Dialog.tsx"() {
    "use strict";
    import_react8 = require("react");
    init_language();
    init_useCall();
    init_Banner();
    init_Button();
    init_messages();
    import_jsx_runtime12 = require("react/jsx-runtime");
  }
});

// client/ui/Popover.tsx
function place(panel, anchor, align) {
  const target = anchor.getBoundingClientRect();
  const below = window.innerHeight - target.bottom - GAP - MARGIN;
  const above = target.top - GAP - MARGIN;
  const opensBelow = panel.scrollHeight <= below || below >= above;
  panel.style.maxHeight = `${opensBelow ? below : above}px`;
  panel.style.top = `${opensBelow ? target.bottom + GAP : target.top - GAP - panel.offsetHeight}px`;
  const left = align === "start" ? target.left : target.right - panel.offsetWidth;
  panel.style.left = `${Math.max(MARGIN, Math.min(left, window.innerWidth - panel.offsetWidth - MARGIN))}px`;
}
function Floating({ anchor, align = "start", className, ...native }) {
  const ref = (0, import_react9.useRef)(null);
  (0, import_react9.useLayoutEffect)(() => {
    const panel = ref.current;
    if (!panel) return;
    const update = () => anchor.current && place(panel, anchor.current, align);
    panel.popover = "manual";
    panel.showPopover();
    update();
    const resizes = new ResizeObserver(() => requestAnimationFrame(update));
    resizes.observe(panel);
    window.addEventListener("scroll", update, true);
    window.addEventListener("resize", update);
    return () => {
      resizes.disconnect();
      window.removeEventListener("scroll", update, true);
      window.removeEventListener("resize", update);
    };
  }, [anchor, align]);
  return /* @__PURE__ */ (0, import_jsx_runtime13.jsx)("div", { ref, className: classes("pfi-floating", className), ...native });
}
function Popover({ label, trigger, align, width = 360, children }) {
  const [open, setOpen] = (0, import_react9.useState)(false);
  const anchor = (0, import_react9.useRef)(null);
  function close() {
    setOpen(false);
    anchor.current?.querySelector("button")?.focus();
  }
  (0, import_react9.useEffect)(() => {
    if (!open) return;
    const closeIfOutside = (event) => {
      if (!anchor.current || !event.composedPath().includes(anchor.current)) setOpen(false);
    };
    document.addEventListener("pointerdown", closeIfOutside, true);
    document.addEventListener("focusin", closeIfOutside);
    return () => {
      document.removeEventListener("pointerdown", closeIfOutside, true);
      document.removeEventListener("focusin", closeIfOutside);
    };
  }, [open]);
  return /* @__PURE__ */ (0, import_jsx_runtime13.jsxs)(
    "span",
    {
      ref: anchor,
      className: "pfi-anchor",
      onKeyDown: (event) => {
        if (event.key !== "Escape" || !open || event.defaultPrevented) return;
        event.preventDefault();
        event.stopPropagation();
        close();
      },
      children: [
        trigger({ "aria-haspopup": "dialog", "aria-expanded": open, onClick: () => setOpen(!open) }),
        open && /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(Floating, { anchor, align, role: "dialog", "aria-label": label, tabIndex: -1, style: { width }, children: typeof children === "function" ? children(close) : children })
      ]
    }
  );
}
function Help({ topic, children }) {
  const t = useText(messages2);
  const [open, setOpen] = (0, import_react9.useState)(false);
  const anchor = (0, import_react9.useRef)(null);
  const id = (0, import_react9.useId)();
  return /* @__PURE__ */ (0, import_jsx_runtime13.jsxs)("span", { ref: anchor, className: "pfi-anchor", onMouseEnter: () => setOpen(true), onMouseLeave: () => setOpen(false), children: [
    /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(
      "button",
      {
        type: "button",
        className: "pfi-help",
        "aria-label": t.about(topic),
        "aria-describedby": open ? id : void 0,
        onClick: () => setOpen(true),
        onFocus: () => setOpen(true),
        onBlur: () => setOpen(false),
        onKeyDown: (event) => {
          if (event.key !== "Escape" || !open) return;
          event.preventDefault();
          setOpen(false);
        },
        children: /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(Icon, { name: "help", size: 14 })
      }
    ),
    open && /* @__PURE__ */ (0, import_jsx_runtime13.jsx)(Floating, { anchor, id, role: "tooltip", className: "pfi-tooltip", children })
  ] });
}
var import_react9, import_jsx_runtime13, GAP, MARGIN;
var init_Popover = __esm({
  "client/ui/Popover.tsx"() {
    "use strict";
    import_react9 = require("react");
    init_language();
    init_format();
    init_Icon();
    init_messages();
    import_jsx_runtime13 = require("react/jsx-runtime");
    GAP = 4;
    MARGIN = 12;
  }
});

// client/ui/Field.tsx
function Caption({ label, help: help2 }) {
  return /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("div", { className: "pfi-caption", children: [
    label,
    help2 && /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Help, { topic: label, children: help2 })
  ] });
}
function Field({ label, help: help2, hint, error, children }) {
  return /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("div", { className: "pfi-field", children: [
    /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Caption, { label, help: help2 }),
    children,
    error ? /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Note, { tone: "danger", children: error }) : hint && /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Note, { children: hint })
  ] });
}
function SettingRow({ label, help: help2, hint, children }) {
  return /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("div", { className: "pfi-setting", children: [
    /* @__PURE__ */ (0, import_jsx_runtime14.jsxs)("div", { className: "pfi-grow", children: [
      /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Caption, { label, help: help2 }),
      hint && /* @__PURE__ */ (0, import_jsx_runtime14.jsx)(Note, { children: hint })
    ] }),
    children
  ] });
}
var import_jsx_runtime14;
var init_Field = __esm({
  "client/ui/Field.tsx"() {
    "use strict";
    init_Layout();
    init_Popover();
    import_jsx_runtime14 = require("react/jsx-runtime");
  }
});

// client/ui/ScopePicker.tsx
function useScope() {
  const id = useStore(chosenId);
  const ofChat = useChatWorkspace();
  const chosen = useWorkspaces().find(({ workspaceId }) => workspaceId === id);
  return id === void 0 ? ofChat : chosen;
}
function chooseScope(workspaceId) {
  chosenId.set(workspaceId);
}
function workspaceOptions(workspaces2) {
  return workspaces2.map(({ workspaceId, title, path }) => {
    const isAmbiguous = workspaces2.some((other) => other.title === title && other.workspaceId !== workspaceId);
    return { value: workspaceId, label: isAmbiguous ? `${title} (${path})` : title, description: path };
  });
}
function ScopePicker() {
  const t = useText(messages2);
  const options = [{ value: GLOBAL, label: t.global }, ...workspaceOptions(useWorkspaces())];
  return /* @__PURE__ */ (0, import_jsx_runtime15.jsx)(Select, { label: t.scope, value: useScope()?.workspaceId ?? GLOBAL, options, onChange: chooseScope });
}
var import_jsx_runtime15, GLOBAL, chosenId;
var init_ScopePicker = __esm({
  "client/ui/ScopePicker.tsx"() {
    "use strict";
    init_language();
    init_store();
    init_workspaces();
    init_Choice();
    init_messages();
    import_jsx_runtime15 = require("react/jsx-runtime");
    GLOBAL = "";
    chosenId = new Store(void 0);
    openChatId.subscribe(() => chosenId.set(void 0));
  }
});

// client/ui/TextField.tsx
function sharedProps({ label, value, onChange, mono, invalid }, className) {
  return {
    className: classes("pfi-input", mono && "pfi-mono", className),
    "aria-label": label,
    "aria-invalid": invalid || void 0,
    spellCheck: false,
    autoComplete: "off",
    value,
    onChange: (event) => onChange(event.target.value)
  };
}
function TextField({ label, value, onChange, mono, invalid, className, ...native }) {
  return /* @__PURE__ */ (0, import_jsx_runtime16.jsx)("input", { ...sharedProps({ label, value, onChange, mono, invalid }, className), ...native });
}
function TextArea({ label, value, onChange, mono, invalid, className, ...native }) {
  return /* @__PURE__ */ (0, import_jsx_runtime16.jsx)("textarea", { rows: 6, ...sharedProps({ label, value, onChange, mono, invalid }, className), ...native });
}
function isComposing(event) {
  return event.nativeEvent.isComposing || event.keyCode === 229;
}
function useDraft(value, onCommit) {
  const [draft, setDraft] = (0, import_react10.useState)();
  const isUnsaved = draft !== void 0 && draft !== value;
  useLeaveWarning(isUnsaved);
  const commit = (text = draft) => {
    const refused = text !== void 0 && text !== value && onCommit(text) === false;
    setDraft(refused ? text : void 0);
  };
  const latestCommit = (0, import_react10.useRef)(commit);
  (0, import_react10.useEffect)(() => void (latestCommit.current = commit));
  (0, import_react10.useEffect)(() => () => latestCommit.current(), []);
  const whileTyping = (0, import_react10.useContext)(WhileTyping);
  (0, import_react10.useEffect)(() => isUnsaved ? whileTyping?.() : void 0, [isUnsaved, whileTyping]);
  function onKeyDown(event) {
    if (isComposing(event)) return;
    if (event.key === "Enter") commit();
    if (event.key === "Escape" && draft !== void 0) {
      event.preventDefault();
      setDraft(void 0);
    }
  }
  return { text: draft ?? value, type: setDraft, commit, onKeyDown };
}
function DraftField({ value, onCommit, validate, ...field }) {
  const draft = useDraft(value, (text) => validate?.(text) ? false : onCommit(text));
  const problem = validate?.(draft.text);
  return /* @__PURE__ */ (0, import_jsx_runtime16.jsxs)("span", { className: "pfi-draft", children: [
    /* @__PURE__ */ (0, import_jsx_runtime16.jsx)(
      TextField,
      {
        invalid: Boolean(problem),
        ...field,
        value: draft.text,
        onChange: draft.type,
        onBlur: () => draft.commit(),
        onKeyDown: draft.onKeyDown
      }
    ),
    problem && /* @__PURE__ */ (0, import_jsx_runtime16.jsx)("span", { className: "pfi-note", "data-tone": "danger", role: "alert", children: problem })
  ] });
}
var import_react10, import_jsx_runtime16, WhileTyping;
var init_TextField = __esm({
  "client/ui/TextField.tsx"() {
    "use strict";
    import_react10 = require("react");
    init_unsaved();
    init_format();
    import_jsx_runtime16 = require("react/jsx-runtime");
    WhileTyping = (0, import_react10.createContext)(void 0);
  }
});

// client/ui/FormDialog.tsx
function FormDialog(props) {
  const { title, submitLabel, width, dirty, canSubmit = true, onSubmit, onClose, remedies, children } = props;
  const t = useText(messages2);
  const { run, busy, error, clearError } = useAction();
  const scope = useScope();
  const [isLeaving, setLeaving] = (0, import_react11.useState)(false);
  useLeaveWarning(dirty);
  const submit = async (work) => {
    if (!busy && canSubmit) await run(async () => await work() === false || onClose());
  };
  const leave = () => dirty ? setLeaving(true) : onClose();
  const actions = error instanceof CallError && remedies?.(error.code, submit, clearError);
  const footer = /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)(import_jsx_runtime17.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Button, { onClick: leave, children: t.cancel }),
    /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Button, { variant: "primary", type: "submit", disabled: busy || !canSubmit, children: submitLabel ?? t.save })
  ] });
  return /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)(import_jsx_runtime17.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)(Dialog, { title, width, onClose: leave, onSubmit: () => submit(onSubmit), footer, children: [
      children,
      error && /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Banner, { scrollTo: true, tone: "danger", actions, children: withPathsFrom(scope?.path, error.message) })
    ] }),
    isLeaving && /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(
      ConfirmDialog,
      {
        title: t.discardTitle,
        confirmLabel: t.discard,
        danger: true,
        onConfirm: onClose,
        onClose: () => setLeaving(false),
        children: t.discardBody
      }
    )
  ] });
}
function FileDialog({ title, label, load, save: save2, onClose, children, note }) {
  const t = useText(messages2);
  const [loaded, setLoaded] = (0, import_react11.useState)();
  const [text, setText] = (0, import_react11.useState)("");
  const loading = useAction();
  const open = () => loading.run(async () => {
    const file = await load();
    setLoaded(file);
    setText(file.text);
  });
  (0, import_react11.useEffect)(() => void open(), []);
  async function overwrite() {
    const current = await load().catch((error) => {
      if (error instanceof CallError && (error.code === "missing" || error.code === "not-found")) return void 0;
      throw error;
    });
    return save2({ text, version: current?.version });
  }
  return /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)(
    FormDialog,
    {
      title,
      width: 760,
      dirty: loaded !== void 0 && text !== loaded.text,
      canSubmit: loaded !== void 0,
      onSubmit: () => save2({ text, version: loaded?.version }),
      onClose,
      remedies: (code, retry, dismiss) => (code === "conflict" || code === "exists") && /* @__PURE__ */ (0, import_jsx_runtime17.jsxs)(import_jsx_runtime17.Fragment, { children: [
        /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Button, { size: "sm", onClick: () => open().then(dismiss), children: t.loadTheirs }),
        /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Button, { size: "sm", onClick: () => retry(overwrite), children: t.overwrite })
      ] }),
      children: [
        children,
        /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(ErrorBanner, { error: loading.error, onRetry: open }),
        loaded && /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(TextArea, { label, mono: true, rows: 18, autoFocus: true, value: text, onChange: setText }),
        loaded ? note?.(text) : !loading.error && /* @__PURE__ */ (0, import_jsx_runtime17.jsx)(Note, { children: t.loading })
      ]
    }
  );
}
var import_react11, import_jsx_runtime17;
var init_FormDialog = __esm({
  "client/ui/FormDialog.tsx"() {
    "use strict";
    import_react11 = require("react");
    init_language();
    init_route();
    init_unsaved();
    init_useCall();
    init_Banner();
    init_Button();
    init_Dialog();
    init_format();
    init_Layout();
    init_messages();
    init_ScopePicker();
    init_TextField();
    import_jsx_runtime17 = require("react/jsx-runtime");
  }
});

// client/ui/folderTitle.ts
function folderTitle(path, origin) {
  const start = origin.scope === "personal" ? "~" : origin.folder.split(/[\\/]/).at(-1);
  return start + path.slice(origin.folder.length);
}
var init_folderTitle = __esm({
  "client/ui/folderTitle.ts"() {
    "use strict";
  }
});

// client/ui/toolNames.ts
var TOOL_NAMES;
var init_toolNames = __esm({
  "client/ui/toolNames.ts"() {
    "use strict";
    TOOL_NAMES = {
      dsh: "dsh",
      claude: "Claude Code",
      cursor: "Cursor",
      copilot: "Copilot",
      cline: "Cline",
      continue: "Continue",
      windsurf: "Windsurf",
      kiro: "Kiro",
      gemini: "Gemini",
      devin: "Devin",
      trae: "Trae",
      qoder: "Qoder",
      codeBuddy: "CodeBuddy",
      qwen: "Qwen",
      roo: "Roo",
      augment: "Augment",
      agents: ".agents",
      codex: "Codex",
      openCode: "OpenCode"
    };
  }
});

// client/ui/OriginBadge.tsx
function pluginName(folder) {
  const names = folder.split(/[\\/]/);
  return names.at(names.at(-5) === "plugins" && names.at(-4) === "cache" ? -2 : -1);
}
function OriginBadge({ origin: { scope, tool, folder } }) {
  const t = useText(messages3);
  return /* @__PURE__ */ (0, import_jsx_runtime18.jsxs)(Badge, { title: folder, children: [
    t[scope],
    " · ",
    scope === "plugin" ? pluginName(folder) : TOOL_NAMES[tool]
  ] });
}
var import_jsx_runtime18, messages3;
var init_OriginBadge = __esm({
  "client/ui/OriginBadge.tsx"() {
    "use strict";
    init_language();
    init_Badge();
    init_toolNames();
    import_jsx_runtime18 = require("react/jsx-runtime");
    messages3 = defineMessages(
      { project: "Project", personal: "Personal", plugin: "Plugin" },
      { project: "项目", personal: "个人", plugin: "插件" }
    );
  }
});

// client/ui/SecretField.tsx
function SecretField(field) {
  const t = useText(messages2);
  const [isShown, setShown] = (0, import_react12.useState)(false);
  const [tookLines, setTookLines] = (0, import_react12.useState)(false);
  function takeLines(event, data) {
    const text = data.getData("text/plain").replaceAll("\r\n", "\n");
    if (!text.trim().includes("\n")) return;
    event.preventDefault();
    const { value, selectionStart, selectionEnd } = event.currentTarget;
    field.onChange(value.slice(0, selectionStart ?? 0) + text + value.slice(selectionEnd ?? value.length));
    setTookLines(true);
  }
  return /* @__PURE__ */ (0, import_jsx_runtime19.jsxs)("span", { className: "pfi-secret", "data-masked": !isShown || void 0, children: [
    tookLines || field.value.includes("\n") ? /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(TextArea, { mono: true, rows: 4, autoFocus: tookLines, ...field }) : /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(
      TextField,
      {
        mono: true,
        type: isShown ? "text" : "password",
        autoComplete: "new-password",
        onPaste: (event) => takeLines(event, event.clipboardData),
        onDrop: (event) => takeLines(event, event.dataTransfer),
        ...field
      }
    ),
    /* @__PURE__ */ (0, import_jsx_runtime19.jsx)(IconButton, { icon: "eye", label: t.showSecret, "aria-pressed": isShown, onClick: () => setShown(!isShown) })
  ] });
}
var import_react12, import_jsx_runtime19;
var init_SecretField = __esm({
  "client/ui/SecretField.tsx"() {
    "use strict";
    import_react12 = require("react");
    init_language();
    init_Button();
    init_messages();
    init_TextField();
    import_jsx_runtime19 = require("react/jsx-runtime");
  }
});

// client/ui/TabPage.tsx
function TabPage({ description, toolbar, actions, source, children }) {
  const t = useText(messages2);
  return /* @__PURE__ */ (0, import_jsx_runtime20.jsxs)(Stack, { gap: 20, "aria-busy": source.loading, children: [
    /* @__PURE__ */ (0, import_jsx_runtime20.jsxs)(Stack, { gap: 8, children: [
      /* @__PURE__ */ (0, import_jsx_runtime20.jsxs)(Inline, { children: [
        /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(Inline, { className: "pfi-grow", children: toolbar }),
        /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(IconButton, { icon: "refresh", label: t.refresh, onClick: source.reload }),
        actions
      ] }),
      description && /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(Note, { children: description })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(ErrorBanner, { error: source.error, onRetry: source.reload }),
    source.loading && source.data === void 0 && !source.error && /* @__PURE__ */ (0, import_jsx_runtime20.jsx)(Note, { children: t.loading }),
    children
  ] });
}
var import_jsx_runtime20;
var init_TabPage = __esm({
  "client/ui/TabPage.tsx"() {
    "use strict";
    init_language();
    init_Banner();
    init_Button();
    init_Layout();
    init_messages();
    import_jsx_runtime20 = require("react/jsx-runtime");
  }
});

// client/ui/index.ts
var init_ui = __esm({
  "client/ui/index.ts"() {
    "use strict";
    init_Badge();
    init_Banner();
    init_Button();
    init_Choice();
    init_CommandAnswer();
    init_Dialog();
    init_Field();
    init_FormDialog();
    init_format();
    init_folderTitle();
    init_Icon();
    init_Layout();
    init_messages();
    init_OriginBadge();
    init_Popover();
    init_ScopePicker();
    init_SecretField();
    init_TabPage();
    init_TextField();
    init_toolNames();
  }
});

// client/dock/messages.ts
var messages4;
var init_messages2 = __esm({
  "client/dock/messages.ts"() {
    "use strict";
    init_core();
    messages4 = defineMessages(
      {
        notSent: "Your message was not sent",
        putBack: "Add it to what I am typing",
        attached: (names) => `With ${names.join(", ")}`,
        attachAgain: (names) => `These could not be put back, so attach them again: ${names.join(", ")}`,
        unsentText: "The message that was not sent"
      },
      {
        notSent: "你的消息未发送",
        putBack: "加回正在输入的内容",
        attached: (names) => `附件：${names.join("、")}`,
        attachAgain: (names) => `以下附件无法放回，请重新添加：${names.join("、")}`,
        unsentText: "未发送的消息"
      }
    );
  }
});

// client/dock/ReturnedPrompts.tsx
function replace(prompt, ...replacement) {
  returned.set(returned.getSnapshot().flatMap((other) => other === prompt ? replacement : [other]));
}
function filesOf({ attachments }) {
  const bytesOf = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return attachments.flatMap(
    ({ name, mediaType, base64 }) => base64 === void 0 ? [] : [new File([bytesOf(base64)], name, { type: mediaType })]
  );
}
function ReturnedPrompts({ offer, ...composer }) {
  const t = useText(messages4);
  const common = useText(messages2);
  const { sessionId, draft, hasAttachments, heldRequestIds } = composer;
  const prompts = useStore(returned).filter((prompt) => prompt.sessionId === sessionId);
  const latest = (0, import_react13.useRef)(composer);
  latest.current = composer;
  useLeaveWarning(!prompts.every(isInComposer));
  (0, import_react13.useEffect)(() => heldRequestIds.forEach((id) => restoredByDsh.add(id)), [heldRequestIds]);
  const isDshsTurn = heldRequestIds.length > 0;
  (0, import_react13.useEffect)(() => {
    if (!offer || isDshsTurn) return;
    const keep = (taken) => {
      const now = latest.current;
      const isEmpty2 = !now.draft.trim();
      if (isEmpty2 && taken.length > 0) now.setDraft(taken.map(({ text }) => text).join("\n\n"));
      const kept = taken.map((prompt) => {
        const isTextInComposer = isEmpty2 || prompt.isRestored && now.draft.includes(prompt.text);
        const files = filesOf(prompt);
        return { ...prompt, sessionId, isTextInComposer, files: isEmpty2 && now.attach(files) ? [] : files };
      });
      returned.set([...returned.getSnapshot(), ...kept]);
    };
    call("composer/takeReturned", { sessionId, restoredIds: [...restoredByDsh] }).then(keep, () => {
    });
  }, [offer, isDshsTurn, sessionId]);
  (0, import_react13.useEffect)(() => {
    if (draft.trim() || hasAttachments) return;
    returned.set(returned.getSnapshot().filter((prompt) => prompt.sessionId !== sessionId || !isInComposer(prompt)));
  }, [draft, hasAttachments, sessionId]);
  function putBack(prompt) {
    if (!prompt.isTextInComposer) composer.setDraft([prompt.text, draft].filter(Boolean).join("\n\n"));
    replace(prompt, { ...prompt, isTextInComposer: true, files: composer.attach(prompt.files) ? [] : prompt.files });
  }
  return prompts.map((prompt, index) => {
    const lost = prompt.attachments.filter(({ base64 }) => base64 === void 0).map(({ name }) => name);
    return /* @__PURE__ */ (0, import_jsx_runtime21.jsxs)(
      Banner,
      {
        tone: "warning",
        title: t.notSent,
        actions: /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(IconButton, { icon: "close", label: common.dismiss, onClick: () => replace(prompt) }),
        children: [
          prompt.reason,
          /* @__PURE__ */ (0, import_jsx_runtime21.jsxs)(Stack, { gap: 4, children: [
            lost.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(Note, { tone: "warning", children: t.attachAgain(lost) }),
            !prompt.isTextInComposer && prompt.text && /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(CodeBlock, { label: t.unsentText, text: prompt.text, maxHeight: 96 }),
            prompt.files.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(Note, { children: t.attached(prompt.files.map(({ name }) => name)) }),
            !isInComposer(prompt) && /* @__PURE__ */ (0, import_jsx_runtime21.jsx)("div", { children: /* @__PURE__ */ (0, import_jsx_runtime21.jsx)(Button, { size: "sm", onClick: () => putBack(prompt), children: t.putBack }) })
          ] })
        ]
      },
      index
    );
  });
}
var import_react13, import_jsx_runtime21, returned, restoredByDsh, isInComposer;
var init_ReturnedPrompts = __esm({
  "client/dock/ReturnedPrompts.tsx"() {
    "use strict";
    import_react13 = require("react");
    init_core();
    init_ui();
    init_messages2();
    import_jsx_runtime21 = require("react/jsx-runtime");
    returned = new Store([]);
    restoredByDsh = /* @__PURE__ */ new Set();
    isInComposer = (prompt) => prompt.isTextInComposer && prompt.files.length === 0;
  }
});

// client/dock/useComposerFeed.ts
function onVisibilityChange(listener) {
  document.addEventListener("visibilitychange", listener);
  return () => document.removeEventListener("visibilitychange", listener);
}
function useComposerFeed(sessionId) {
  const [feed, setFeed] = (0, import_react14.useState)();
  const isHidden = (0, import_react14.useSyncExternalStore)(onVisibilityChange, () => document.hidden);
  (0, import_react14.useEffect)(() => {
    if (isHidden) return;
    const abort = new AbortController();
    async function follow() {
      let latest;
      while (!abort.signal.aborted) {
        const params = { sessionId, seenVersion: latest?.version };
        latest = await call("composer/watch", params, abort.signal).catch(() => void 0);
        if (abort.signal.aborted) return;
        setFeed(latest);
        if (!latest) await new Promise((resolve) => setTimeout(resolve, RETRY_MS2));
      }
    }
    void follow();
    return () => abort.abort();
  }, [sessionId, isHidden]);
  return feed;
}
var import_react14, RETRY_MS2;
var init_useComposerFeed = __esm({
  "client/dock/useComposerFeed.ts"() {
    "use strict";
    import_react14 = require("react");
    init_core();
    RETRY_MS2 = 3e3;
  }
});

// client/dock/index.tsx
var dock_exports = {};
__export(dock_exports, {
  apply: () => apply5,
  inject: () => inject5
});
function useLastAnswer(ctx, { sessionId, draft, setDraft }) {
  const [answer, setAnswer] = (0, import_react15.useState)();
  const [failedLine, setFailedLine] = (0, import_react15.useState)();
  const latestDraft = (0, import_react15.useRef)(draft);
  latestDraft.current = draft;
  (0, import_react15.useEffect)(
    () => ctx.on("command/executed", (id, command, result) => {
      if (id !== sessionId) return;
      setAnswer(result.text ? { command, ...result } : void 0);
      const hasArguments = /^\s*\/\S+\s+\S/.test(latestDraft.current);
      setFailedLine(result.kind === "error" && hasArguments ? latestDraft.current : void 0);
    }),
    [ctx, sessionId]
  );
  (0, import_react15.useEffect)(() => {
    if (failedLine === void 0 || draft === failedLine) return;
    if (!draft) setDraft(failedLine);
    setFailedLine(void 0);
  }, [failedLine, draft, setDraft]);
  return [answer, () => setAnswer(void 0)];
}
function Dock({ ctx, ...props }) {
  const feed = useComposerFeed(props.sessionId);
  const [answer, dismissAnswer] = useLastAnswer(ctx, props);
  const [dismissed, setDismissed] = (0, import_react15.useState)([]);
  const notices = feed?.notices.filter((notice) => !dismissed.includes(notice.text)) ?? [];
  return /* @__PURE__ */ (0, import_jsx_runtime22.jsxs)(import_jsx_runtime22.Fragment, { children: [
    props.isBlank && notices.map((notice, index) => /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(
      CommandAnswer,
      {
        sessionId: props.sessionId,
        answer: notice,
        onDismiss: () => setDismissed([...dismissed, notice.text])
      },
      index
    )),
    props.isBlank && answer && /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(CommandAnswer, { sessionId: props.sessionId, answer, onDismiss: dismissAnswer }),
    /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(ReturnedPrompts, { ...props, offer: feed?.hasReturned ? feed.version : void 0 }),
    feed?.activities.map((text, index) => /* @__PURE__ */ (0, import_jsx_runtime22.jsx)("div", { role: "status", children: /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(StatusDot, { tone: "info", children: text }) }, index))
  ] });
}
function apply5(ctx) {
  addToDock(ctx, { id: "prompt-file-injector", order: 50 }, (props) => /* @__PURE__ */ (0, import_jsx_runtime22.jsx)(Dock, { ctx, ...props }));
  for (const key of COMMANDS) addToSlot(ctx, { name: "conversation.chat.commandview", key }, CommandRow);
}
var import_react15, import_jsx_runtime22, COMMANDS, inject5;
var init_dock2 = __esm({
  "client/dock/index.tsx"() {
    "use strict";
    import_react15 = require("react");
    init_core();
    init_ui();
    init_ReturnedPrompts();
    init_useComposerFeed();
    import_jsx_runtime22 = require("react/jsx-runtime");
    COMMANDS = ["commands", "env", "hooks", "injected", "mcp", "project"];
    inject5 = ["slots"];
  }
});

// client/project/changes.ts
var choicesMade, announceChoice;
var init_changes = __esm({
  "client/project/changes.ts"() {
    "use strict";
    init_core();
    choicesMade = new Store(0);
    announceChoice = () => choicesMade.set(choicesMade.getSnapshot() + 1);
  }
});

// client/project/messages.ts
var programs, messages5;
var init_messages3 = __esm({
  "client/project/messages.ts"() {
    "use strict";
    init_core();
    programs = (count2) => count2 === 1 ? "1 program" : `${count2} programs`;
    messages5 = defineMessages(
      {
        title: "Project",
        description: "The agent setup of dsh and other tools, read where it lies. Your choices hold in every profile.",
        noProject: "Choose a workspace above to see its setup.",
        seeRules: "The Rules tab lists them, with a switch for each.",
        empty: "No agent setup was found.",
        useProject: "Use this project’s setup",
        useHint: "Rules, instructions, commands, skills, agents, permissions and settings. Programs also need your trust.",
        useHintTrusted: "Its programs are trusted. Switching this off also takes that trust back.",
        usePersonal: "Use my personal setup",
        personalHint: "~/.claude, ~/.cursor and ~/.dsh/rules, in every project.",
        plugins: "Plugins",
        pluginsHint: "Added with /project add-plugin DIR, and used in every project.",
        remove: "Remove",
        removePlugin: (folder) => `Remove ${folder}`,
        kinds: {
          rule: "Rules",
          instructions: "Instructions",
          command: "Commands",
          skill: "Skills",
          agent: "Agents",
          hooks: "Hooks",
          mcp: "MCP servers",
          permissions: "Permissions",
          settings: "Settings"
        },
        statuses: {
          active: "Active",
          unused: "Not in use",
          untrusted: "Not trusted",
          excluded: "Excluded",
          unsupported: "Unsupported",
          broken: "Broken"
        },
        always: (tokens) => `about ${tokens} tokens in every request`,
        onDemand: (tokens) => `about ${tokens} tokens when used`,
        enable: (name) => `Enable ${name}`,
        offerTitle: "This project has agent setup that is not in use",
        offerPrograms: (count2) => `${programs(count2)} in it will run only if you also trust it.`,
        use: "Use",
        useAndTrust: "Use and trust…",
        decline: "No thanks",
        later: "Later",
        review: "Review…",
        waiting: (count2) => `${programs(count2)} will not run without your trust.`,
        changed: (count2) => `${programs(count2)} that you trusted changed, and will not run until you review the change.`,
        added: (count2) => `This project has gained ${programs(count2)}, which will not run without your trust.`,
        trustThis: "Trust this one",
        trustTitle: "Trust this project’s programs?",
        trustIntro: "These will run on your computer. If one of them changes, it stops and you are asked again.",
        indirect: "Trust covers the commands and scripts above. It does not cover files that they reach indirectly, as npm test does.",
        trust: "Trust",
        changedMark: "Changed",
        changedMeanwhile: "These changed while you were reading, and are not trusted yet.",
        definitionOf: (id) => `Definition of ${id}`,
        differenceOf: (id) => `What changed in ${id}`,
        executes: (script) => `Executes ${script}`,
        scriptOf: (script, id) => `Text of ${script} in ${id}`,
        secrets: (names) => `Is given your ${names.join(", ")}`,
        sendsTo: (address) => `Sends what the agent does to ${address}`,
        outsideSandbox: "Runs outside dsh’s sandbox, with all your rights.",
        insideSandbox: "Runs inside dsh’s sandbox, with the session’s permissions."
      },
      {
        title: "项目",
        description: "dsh 和其他工具的代理配置，均在原处读取。你的选择对所有配置档生效。",
        noProject: "请在上方选择一个工作区以查看其配置。",
        seeRules: "“规则”标签页列出了每条规则及其开关。",
        empty: "没有找到代理配置。",
        useProject: "启用此项目的配置",
        useHint: "包括规则、指令、命令、技能、代理、权限和设置。程序还需要你的信任。",
        useHintTrusted: "其中的程序已受信任。关闭此项也会收回信任。",
        usePersonal: "启用我的个人配置",
        personalHint: "~/.claude、~/.cursor 和 ~/.dsh/rules，对所有项目生效。",
        plugins: "插件",
        pluginsHint: "通过 /project add-plugin DIR 添加，对所有项目生效。",
        remove: "移除",
        removePlugin: (folder) => `移除 ${folder}`,
        kinds: {
          rule: "规则",
          instructions: "指令",
          command: "命令",
          skill: "技能",
          agent: "代理",
          hooks: "钩子",
          mcp: "MCP 服务器",
          permissions: "权限",
          settings: "设置"
        },
        statuses: {
          active: "生效中",
          unused: "未启用",
          untrusted: "未信任",
          excluded: "已排除",
          unsupported: "不支持",
          broken: "已损坏"
        },
        always: (tokens) => `每次请求约 ${tokens} 个 token`,
        onDemand: (tokens) => `使用时约 ${tokens} 个 token`,
        enable: (name) => `启用 ${name}`,
        offerTitle: "此项目有尚未启用的代理配置",
        offerPrograms: (count2) => `其中 ${count2} 个程序只有在你信任之后才会运行。`,
        use: "启用",
        useAndTrust: "启用并信任…",
        decline: "不用了",
        later: "稍后",
        review: "查看…",
        waiting: (count2) => `${count2} 个程序在获得你的信任之前不会运行。`,
        changed: (count2) => `你信任过的 ${count2} 个程序有改动，查看改动之前不会运行。`,
        added: (count2) => `此项目新增了 ${count2} 个程序，在获得你的信任之前不会运行。`,
        trustThis: "信任此项",
        trustTitle: "信任此项目的程序？",
        trustIntro: "以下程序将在你的电脑上运行。其中任何一个发生改动后都会停止，并再次询问你。",
        indirect: "信任只涵盖上面的命令和脚本，不涵盖它们间接用到的文件（例如通过 npm test）。",
        trust: "信任",
        changedMark: "有改动",
        changedMeanwhile: "以下内容在你阅读期间发生了改动，尚未受信任。",
        definitionOf: (id) => `${id} 的定义`,
        differenceOf: (id) => `${id} 的改动`,
        executes: (script) => `会执行 ${script}`,
        scriptOf: (script, id) => `${id} 中 ${script} 的内容`,
        secrets: (names) => `会获得你的 ${names.join("、")}`,
        sendsTo: (address) => `会把代理的操作发送到 ${address}`,
        outsideSandbox: "在 dsh 沙箱之外运行，拥有你的全部权限。",
        insideSandbox: "在 dsh 沙箱之内运行，使用会话的权限。"
      }
    );
  }
});

// client/project/api.ts
function waitingPrograms(list) {
  const all = list?.items.flatMap((item) => item.programs.map((program) => ({ item, program }))) ?? [];
  return all.filter(({ program }) => program.trust.state === "neverGiven" || program.trust.state === "lost");
}
var init_api = __esm({
  "client/project/api.ts"() {
    "use strict";
  }
});

// client/project/TrustDialog.tsx
function TrustDialog({ place: place2, programs: programs2, onChosen, onClose }) {
  const t = useText(messages5);
  const common = useText(messages2);
  const action = useAction();
  const [shown, setShown] = (0, import_react16.useState)(programs2);
  const [changedMeanwhile, setChangedMeanwhile] = (0, import_react16.useState)(false);
  const [leftOut, setLeftOut] = (0, import_react16.useState)([]);
  const isChosen = ({ program }) => !leftOut.includes(program.digest);
  const choose = ({ program: { digest } }, on) => setLeftOut(on ? leftOut.filter((other) => other !== digest) : [...leftOut, digest]);
  async function trust() {
    const seen = shown.filter(isChosen).map(({ program }) => program.digest);
    const left = waitingPrograms(await call("project/choose", { ...place2, choice: { action: "trust", seen } }));
    onChosen();
    const refusedIds = shown.filter((waiting) => !isChosen(waiting)).map(({ program }) => program.id);
    const unread = left.filter(({ program }) => !refusedIds.includes(program.id));
    if (unread.length === 0) return onClose();
    setShown(unread);
    setChangedMeanwhile(true);
  }
  const footer = /* @__PURE__ */ (0, import_jsx_runtime23.jsxs)(import_jsx_runtime23.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(Button, { onClick: onClose, children: common.cancel }),
    /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(Button, { variant: "primary", disabled: action.busy || !shown.some(isChosen), onClick: () => action.run(trust), children: t.trust })
  ] });
  return /* @__PURE__ */ (0, import_jsx_runtime23.jsxs)(Dialog, { title: t.trustTitle, width: 680, footer, onClose, children: [
    changedMeanwhile && /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(Banner, { tone: "warning", scrollTo: true, children: t.changedMeanwhile }),
    /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(Note, { children: t.trustIntro }),
    /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(List, { children: shown.map((waiting) => /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(
      ProgramRow,
      {
        ...waiting,
        choice: shown.length > 1 && /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(Checkbox, { checked: isChosen(waiting), onChange: (on) => choose(waiting, on), children: t.trustThis })
      },
      waiting.program.id
    )) }),
    /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(Note, { children: t.indirect }),
    /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(ErrorBanner, { error: action.error })
  ] });
}
function ProgramRow({ item, program, choice }) {
  const t = useText(messages5);
  const title = item.name ?? item.shortPath;
  return /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(
    ListRow,
    {
      title,
      description: /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(Code, { children: item.shortPath }),
      actions: choice,
      badges: /* @__PURE__ */ (0, import_jsx_runtime23.jsxs)(import_jsx_runtime23.Fragment, { children: [
        /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(OriginBadge, { origin: item.origin }),
        program.trust.state === "lost" && /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(Badge, { tone: "warning", children: t.changedMark })
      ] }),
      children: /* @__PURE__ */ (0, import_jsx_runtime23.jsxs)(Stack, { gap: 6, children: [
        /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(CodeBlock, { label: t.definitionOf(program.id), text: program.definition }),
        program.secrets.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(Note, { tone: "warning", children: t.secrets(program.secrets) }),
        program.address && /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(Note, { tone: "warning", children: t.sendsTo(program.address) }),
        program.outsideSandbox && /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(Note, { tone: "warning", children: t.outsideSandbox }),
        !program.outsideSandbox && !program.address && /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(Note, { children: t.insideSandbox }),
        program.difference && /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(CodeBlock, { label: t.differenceOf(program.id), text: program.difference }),
        program.scriptTexts?.map(({ name, content }) => /* @__PURE__ */ (0, import_jsx_runtime23.jsxs)(import_react16.Fragment, { children: [
          /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(Note, { children: t.executes(name) }),
          /* @__PURE__ */ (0, import_jsx_runtime23.jsx)(CodeBlock, { label: t.scriptOf(name, program.id), text: content, maxHeight: 200 })
        ] }, name))
      ] })
    }
  );
}
var import_react16, import_jsx_runtime23;
var init_TrustDialog = __esm({
  "client/project/TrustDialog.tsx"() {
    "use strict";
    import_react16 = require("react");
    init_core();
    init_ui();
    init_ui();
    init_api();
    init_messages3();
    import_jsx_runtime23 = require("react/jsx-runtime");
  }
});

// client/project/useProjectList.ts
function useProjectList(place2) {
  const list = useCall("project/list", place2);
  const { reload } = list;
  (0, import_react17.useEffect)(() => choicesMade.subscribe(reload), [reload]);
  (0, import_react17.useEffect)(() => {
    window.addEventListener("focus", reload);
    return () => window.removeEventListener("focus", reload);
  }, [reload]);
  return list;
}
var import_react17;
var init_useProjectList = __esm({
  "client/project/useProjectList.ts"() {
    "use strict";
    import_react17 = require("react");
    init_core();
    init_changes();
  }
});

// client/project/Offer.tsx
function Offer({ sessionId, isRunning }) {
  const t = useText(messages5);
  const list = useProjectList({ sessionId });
  const action = useAction();
  const [isReviewing, setReviewing] = (0, import_react18.useState)(false);
  const [postponed, setPostponed] = (0, import_react18.useState)();
  const { data, reload } = list;
  const waiting = waitingPrograms(data);
  const changed = waiting.filter(({ program }) => program.trust.state === "lost");
  const added = waiting.filter(({ program }) => program.isNew);
  const unreviewed = [...changed, ...added].map(({ program }) => program.digest).join();
  const root = data?.root;
  (0, import_react18.useEffect)(() => void (root && noteProjectRoot(sessionId, root)), [sessionId, root]);
  const wasRunning = (0, import_react18.useRef)(isRunning);
  (0, import_react18.useEffect)(() => {
    if (wasRunning.current && !isRunning && data?.used) reload();
    wasRunning.current = isRunning;
  }, [isRunning, data?.used, reload]);
  const choose = (choice) => action.run(() => call("project/choose", { sessionId, choice }).finally(announceChoice));
  const button = (label, onClick, isPrimary = false) => /* @__PURE__ */ (0, import_jsx_runtime24.jsx)(Button, { size: "sm", variant: isPrimary ? "primary" : void 0, disabled: action.busy, onClick, children: label });
  const isSettled = data && !data.offer && !unreviewed;
  const review = () => setReviewing(true);
  return /* @__PURE__ */ (0, import_jsx_runtime24.jsxs)(import_jsx_runtime24.Fragment, { children: [
    data?.offer && /* @__PURE__ */ (0, import_jsx_runtime24.jsxs)(
      Banner,
      {
        title: t.offerTitle,
        actions: /* @__PURE__ */ (0, import_jsx_runtime24.jsxs)(import_jsx_runtime24.Fragment, { children: [
          button(t.decline, () => choose({ action: "decline" })),
          waiting.length > 0 && button(t.useAndTrust, review),
          button(t.use, () => choose({ action: "use" }), true)
        ] }),
        children: [
          data.offer,
          waiting.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime24.jsx)("div", { children: t.offerPrograms(waiting.length) })
        ]
      }
    ),
    unreviewed && postponed !== unreviewed && /* @__PURE__ */ (0, import_jsx_runtime24.jsxs)(
      Banner,
      {
        tone: "warning",
        actions: /* @__PURE__ */ (0, import_jsx_runtime24.jsxs)(import_jsx_runtime24.Fragment, { children: [
          changed.length === 0 && button(t.decline, () => choose({ action: "use" })),
          button(t.later, () => setPostponed(unreviewed)),
          button(t.review, review, true)
        ] }),
        children: [
          changed.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime24.jsx)("div", { children: t.changed(changed.length) }),
          added.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime24.jsx)("div", { children: t.added(added.length) })
        ]
      }
    ),
    !isSettled && /* @__PURE__ */ (0, import_jsx_runtime24.jsx)(ErrorBanner, { error: action.error }),
    isReviewing && /* @__PURE__ */ (0, import_jsx_runtime24.jsx)(TrustDialog, { place: { sessionId }, programs: waiting, onClose: () => setReviewing(false), onChosen: reload })
  ] });
}
var import_react18, import_jsx_runtime24;
var init_Offer = __esm({
  "client/project/Offer.tsx"() {
    "use strict";
    import_react18 = require("react");
    init_core();
    init_ui();
    init_api();
    init_changes();
    init_messages3();
    init_TrustDialog();
    init_useProjectList();
    import_jsx_runtime24 = require("react/jsx-runtime");
  }
});

// client/project/project.css
var init_project = __esm({
  "client/project/project.css"() {
  }
});

// client/project/ProjectTab.tsx
function ProjectTab() {
  const t = useText(messages5);
  const workspaceId = useScope()?.workspaceId;
  const list = useProjectList({ workspaceId });
  const action = useAction();
  const [isReviewing, setReviewing] = (0, import_react19.useState)(false);
  const choose = (choice) => void action.run(() => call("project/choose", { workspaceId, choice }).finally(list.reload));
  const { data, loading, reload } = list;
  const choices = (0, import_react19.useRef)(null);
  (0, import_react19.useEffect)(() => {
    if (loading) return;
    const timer = setInterval(() => !document.hidden && choices.current?.offsetParent && reload(), REFRESH_MS);
    return () => clearInterval(timer);
  }, [loading, reload]);
  const kinds = [...new Set(data?.items.map((item) => item.kind))];
  return /* @__PURE__ */ (0, import_jsx_runtime25.jsxs)(TabPage, { source: list, description: t.description, toolbar: /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(ScopePicker, {}), children: [
    /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(ErrorBanner, { error: action.error }),
    data?.problem && /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(Banner, { tone: "danger", children: data.problem }),
    data && /* @__PURE__ */ (0, import_jsx_runtime25.jsx)("div", { ref: choices, children: /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(Stack, { gap: 20, children: /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(Choices, { list: data, choose, onReview: () => setReviewing(true) }) }) }),
    data?.items.length === 0 && /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(EmptyState, { title: t.empty }),
    kinds.map((kind) => {
      const items = data?.items.filter((item) => item.kind === kind) ?? [];
      if (kind === "rule") {
        return /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(Section, { title: t.kinds[kind], aside: items.length, description: t.seeRules }, kind);
      }
      return /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(Section, { title: t.kinds[kind], aside: items.length, children: /* @__PURE__ */ (0, import_jsx_runtime25.jsx)("div", { className: "pfi-project-items", children: /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(List, { children: items.map((item) => /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(ItemRow, { item, choose }, item.id)) }) }) }, kind);
    }),
    isReviewing && /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(
      TrustDialog,
      {
        place: { workspaceId },
        programs: waitingPrograms(data),
        onChosen: list.reload,
        onClose: () => setReviewing(false)
      }
    )
  ] });
}
function Choices({ list, choose, onReview }) {
  const t = useText(messages5);
  const waiting = waitingPrograms(list).length;
  return /* @__PURE__ */ (0, import_jsx_runtime25.jsxs)(import_jsx_runtime25.Fragment, { children: [
    !list.root && /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(Note, { children: t.noProject }),
    list.root && waiting > 0 && /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(
      Banner,
      {
        tone: "warning",
        actions: /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(Button, { size: "sm", onClick: onReview, children: t.review }),
        children: t.waiting(waiting)
      }
    ),
    /* @__PURE__ */ (0, import_jsx_runtime25.jsxs)("div", { children: [
      list.root && /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(SettingRow, { label: t.useProject, hint: list.trusted ? t.useHintTrusted : list.offer ?? t.useHint, children: /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(
        Switch,
        {
          label: t.useProject,
          checked: list.used,
          onChange: (on) => choose({ action: on ? "use" : "forget" })
        }
      ) }),
      /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(SettingRow, { label: t.usePersonal, hint: t.personalHint, children: /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(
        Switch,
        {
          label: t.usePersonal,
          checked: list.personal,
          onChange: (on) => choose({ action: on ? "usePersonal" : "forgetPersonal" })
        }
      ) })
    ] }),
    list.plugins.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(Section, { title: t.plugins, aside: list.plugins.length, description: t.pluginsHint, children: list.plugins.map((folder) => /* @__PURE__ */ (0, import_jsx_runtime25.jsxs)(Inline, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime25.jsx)("span", { className: "pfi-grow", children: /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(Code, { children: folder }) }),
      /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(
        Button,
        {
          size: "sm",
          "aria-label": t.removePlugin(folder),
          onClick: () => choose({ action: "removePlugin", folder }),
          children: t.remove
        }
      )
    ] }, folder)) })
  ] });
}
function ItemRow({ item, choose }) {
  const t = useText(messages5);
  const title = item.name ?? item.shortPath;
  const costs = [
    item.tokens > 0 && t.always(formatCount(item.tokens)),
    item.tokensOnDemand > 0 && t.onDemand(formatCount(item.tokensOnDemand))
  ].filter(Boolean);
  const details = [item.name && item.shortPath, ...costs].filter(Boolean).join(" · ");
  return /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(
    ListRow,
    {
      title,
      muted: item.status === "excluded" || item.status === "unsupported",
      description: details,
      badges: /* @__PURE__ */ (0, import_jsx_runtime25.jsxs)(import_jsx_runtime25.Fragment, { children: [
        /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(OriginBadge, { origin: item.origin }),
        /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(Badge, { tone: TONES[item.status], children: t.statuses[item.status] })
      ] }),
      actions: typeof item.switchedOn === "boolean" && /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(
        Switch,
        {
          label: t.enable(item.name ? `${item.name} (${item.shortPath})` : title),
          checked: item.switchedOn,
          onChange: (on) => choose({ action: "switch", id: item.id, on })
        }
      ),
      children: item.reason && item.status !== "unused" && /* @__PURE__ */ (0, import_jsx_runtime25.jsx)(Note, { tone: item.status === "broken" ? "warning" : void 0, children: item.reason })
    }
  );
}
var import_react19, import_jsx_runtime25, TONES, REFRESH_MS;
var init_ProjectTab = __esm({
  "client/project/ProjectTab.tsx"() {
    "use strict";
    import_react19 = require("react");
    init_core();
    init_ui();
    init_ui();
    init_api();
    init_messages3();
    init_TrustDialog();
    init_useProjectList();
    init_project();
    import_jsx_runtime25 = require("react/jsx-runtime");
    TONES = {
      active: "success",
      unused: "neutral",
      untrusted: "warning",
      excluded: "neutral",
      unsupported: "neutral",
      broken: "danger"
    };
    REFRESH_MS = 3e3;
  }
});

// client/project/index.tsx
var project_exports = {};
__export(project_exports, {
  apply: () => apply6,
  inject: () => inject6
});
function apply6(ctx) {
  addPluginsTab(ctx, { id: "project", order: 10, label: () => currentText(messages5).title }, ProjectTab);
  addToDock(ctx, { id: "prompt-file-injector-project", order: 5 }, Offer);
  ctx.on("command/executed", (_sessionId, name) => {
    if (name === "project") announceChoice();
  });
}
var inject6;
var init_project2 = __esm({
  "client/project/index.tsx"() {
    "use strict";
    init_core();
    init_changes();
    init_messages3();
    init_Offer();
    init_ProjectTab();
    inject6 = ["slots"];
  }
});

// client/rules/api.ts
var WHILE_TYPING, ACTION_TONES;
var init_api2 = __esm({
  "client/rules/api.ts"() {
    "use strict";
    WHILE_TYPING = { keepPrevious: true, delayMs: 250 };
    ACTION_TONES = { block: "danger", ask: "warning", warn: "info" };
  }
});

// client/rules/messages.ts
var counted, messages6;
var init_messages4 = __esm({
  "client/rules/messages.ts"() {
    "use strict";
    init_core();
    init_ui();
    counted = (count2, noun, plural = `${noun}s`) => `${formatCount(count2)} ${count2 === 1 ? noun : plural}`;
    messages6 = defineMessages(
      {
        title: "Rules",
        description: "What the agent is told and held to in this workspace. A switch holds for this project alone. Guards catch mistakes; they are no sandbox.",
        search: "Search rules",
        noProject: "Choose a project’s workspace to see its rules, and to add or try one.",
        empty: "No rules yet",
        emptyHint: "Write one, start from a recipe, or type /rule draft in a chat.",
        unusedHint: "Some of these rules are not in use yet. Using the project also loads its commands, skills and agents.",
        loadedHint: "Rule folders are loaded without the rest of this project’s setup.",
        useProject: "Use this project",
        load: (folder) => `Load ${folder}`,
        unload: (folder) => `Unload ${folder}`,
        inForce: "In force",
        outOf: (part, all) => `${part} of ${all}`,
        withGuards: (count2) => `${count2} with a guard`,
        firstRequest: "Always sent",
        firstRequestNote: "tokens in a new chat",
        carried: "Carried so far",
        carriedNote: (sessions) => `tokens in ${counted(sessions, "session")}`,
        refusals: "Refusals",
        heldNote: (count2) => `and ${count2} held for a rule`,
        readingLogs: "Reading the session logs…",
        logsFailed: "The session logs could not be read",
        columns: {
          name: "Rule",
          sent: "Sent",
          guard: "Guard",
          tokens: "Tokens",
          carriedTokens: "Carried",
          writesHeld: "Held",
          callsRefused: "Refused"
        },
        columnHelp: {
          name: "Sort by name",
          sent: "When the rule’s text is sent",
          guard: "What happens to a call that breaks the rule",
          tokens: "Estimated tokens in a new chat’s first request",
          carriedTokens: "Estimated tokens, summed over every past request that held a copy",
          writesHeld: "Past writes and commands that waited for the rule",
          callsRefused: "Past calls that its guard refused"
        },
        statuses: { active: "On", broken: "To fix", off: "Off", unused: "Not in use", skipped: "Skipped" },
        actions: { block: "Refuses", ask: "Asks", warn: "Warns" },
        enable: (path) => `Use ${path} in this project`,
        alsoFor: (tools) => `Also: ${tools}`,
        onDemand: (count2) => `adds ≈ ${count2} tokens`,
        more: (count2) => `${count2} more`,
        noMatch: (count2) => `None of the ${count2} matches the search`,
        showAll: (count2) => `Show all ${count2}`,
        former: (count2) => `Files that are no longer rules (${count2})`,
        framing: "Wording around the files",
        total: "Total",
        personal: "Personal",
        allFiles: "All files",
        needsTrust: "Its command is not run until you trust it in the Project tab.",
        broken: (problem) => `Part of the guard cannot be evaluated: ${problem}`,
        elsewhere: {
          instructions: "dsh sends this file itself. Edit it in the Instructions tab.",
          permissions: "The Project tab has the switch for these lists.",
          listed: "A list of files names it, so it has no switch here."
        },
        counts: {
          sessions: "Sessions",
          deliveries: "Deliveries",
          continuations: "Sent back",
          rejections: "Rejected",
          waivers: "Waived"
        },
        lastUsed: (day) => `Last used ${day}`,
        neverFired: "No session log shows it.",
        create: "New rule",
        edit: (path) => `Edit ${path}`,
        delete: (name) => `Delete ${name}`,
        deleteBody: (count2) => count2 === 1 ? "This file is deleted for good:" : "The rule is kept for several tools. All its files are deleted:",
        name: "Name",
        savedAs: (path) => `Saved as ${path}`,
        body: "Text for the model",
        bodyExample: "Never drop a table. Rename it, and drop it a release later.",
        addField: "Add a key…",
        view: "Edit as",
        views: { fields: "Fields", text: "Whole file" },
        onlyText: "The header cannot be split into fields until it is mended.",
        isSent: (when) => `Sent ${when}.`,
        hasCopies: (paths) => `Only this file changes. The rule is also kept in ${paths}.`,
        idle: "As saved, this rule is not in force here, so it may have no part in the answer.",
        recipes: "Recipes",
        recipesHint: "Ready-made guards, fitted to this project and written into .dsh/rules. Edit them as you like.",
        add: "Add",
        addRecipe: (name) => `Add ${name}`,
        added: "Added",
        noFit: "Does not fit",
        tryTitle: "Try a call",
        tryKind: "Kind of call",
        tryKinds: { command: "Run", write: "Write", read: "Read" },
        command: "Command to try",
        filePath: "File to try",
        filePathExample: "A path, such as db/001.sql",
        fileText: "The file’s whole new text",
        tryHint: "It is judged as a new chat’s first call. Nothing runs.",
        verdicts: {
          allow: "It would run.",
          warn: "It would run, with a warning.",
          ask: "You would be asked first.",
          refuse: "It would be refused."
        },
        tryReason: "Why",
        toldModel: "The model would be told:",
        brokenGuards: (paths) => `But a guard cannot be evaluated in full: ${paths}`,
        triedUnused: "Rules and permissions that are not in use yet were tried as if they were.",
        backtest: "Backtest",
        backtestAll: "Backtest all guards",
        backtestHint: "What this draft would have refused in the files, the commits and past chats.",
        depth: "How far back",
        lastCommits: (count2) => `Last ${count2} commits`,
        runBacktest: "Run the backtest",
        backtesting: "Reading files, commits and logs…",
        noGuards: "There is no guard to test.",
        parts: { tree: "Matches today", commits: "Commits", sessions: "Past calls" },
        treeNote: "old ones block nothing",
        wouldBeRefused: "would have been refused",
        refusalsAmong: (calls) => `refusals among ${calls} calls`,
        nothingToJudge: "none to judge",
        chart: (refused, all) => `${refused} of the last ${all} commits would have been refused`,
        ruleFigures: (path, matches, commits, calls) => `${path}: ${counted(matches, "match", "matches")}, ${counted(commits, "commit")}, ${counted(calls, "call")}`,
        moreNoisy: (count2) => `${count2} more found something. Each has a backtest in its row.`,
        shallow: "This clone is shallow. git fetch --unshallow brings the older commits."
      },
      {
        title: "规则",
        description: "代理在此工作区中得到的指示和必须遵守的约束。开关仅对此项目生效。守卫用于拦截失误，并不是沙箱。",
        search: "搜索规则",
        noProject: "选择一个项目的工作区，即可查看、添加或试用其规则。",
        empty: "还没有规则",
        emptyHint: "可以新建一条、从配方开始，或在对话中输入 /rule draft。",
        unusedHint: "其中一些规则尚未启用。启用项目还会加载其命令、技能和代理。",
        loadedHint: "已加载规则文件夹，但未启用此项目的其余配置。",
        useProject: "启用此项目",
        load: (folder) => `加载 ${folder}`,
        unload: (folder) => `不再加载 ${folder}`,
        inForce: "生效中",
        outOf: (part, all) => `${part} / ${all}`,
        withGuards: (count2) => `${count2} 条带守卫`,
        firstRequest: "始终发送",
        firstRequestNote: "新对话中的 token 数",
        carried: "累计携带",
        carriedNote: (sessions) => `${formatCount(sessions)} 个会话中的 token 数`,
        refusals: "拒绝次数",
        heldNote: (count2) => `另有 ${count2} 次因规则暂缓`,
        readingLogs: "正在读取会话日志…",
        logsFailed: "无法读取会话日志",
        columns: {
          name: "规则",
          sent: "何时发送",
          guard: "守卫",
          tokens: "token",
          carriedTokens: "累计",
          writesHeld: "暂缓",
          callsRefused: "拒绝"
        },
        columnHelp: {
          name: "按名称排序",
          sent: "规则正文何时发送",
          guard: "如何处理违反规则的调用",
          tokens: "新对话首次请求中的 token 估算值",
          carriedTokens: "token 估算值，按每一次携带副本的请求累计",
          writesHeld: "为等待此规则而暂缓的写入和命令",
          callsRefused: "其守卫拒绝过的调用"
        },
        statuses: { active: "已开启", broken: "需修正", off: "已关闭", unused: "未启用", skipped: "已跳过" },
        actions: { block: "拒绝", ask: "询问", warn: "警告" },
        enable: (path) => `在此项目中使用 ${path}`,
        alsoFor: (tools) => `另有：${tools}`,
        onDemand: (count2) => `届时约 ${count2} token`,
        more: (count2) => `另有 ${count2} 条`,
        noMatch: (count2) => `${count2} 条规则均与搜索不符`,
        showAll: (count2) => `显示全部 ${count2} 条`,
        former: (count2) => `已不再是规则的文件（${count2}）`,
        framing: "文件前后的说明文字",
        total: "合计",
        personal: "个人",
        allFiles: "所有文件",
        needsTrust: "在“项目”标签页中信任之前，不会运行它的命令。",
        broken: (problem) => `守卫有一部分无法求值：${problem}`,
        elsewhere: {
          instructions: "此文件由 dsh 自行发送。请在“指令”标签页中编辑。",
          permissions: "这些列表的开关在“项目”标签页中。",
          listed: "它由文件列表点名加载，因此这里没有开关。"
        },
        counts: {
          sessions: "会话",
          deliveries: "发送次数",
          continuations: "要求继续",
          rejections: "未获批准",
          waivers: "豁免"
        },
        lastUsed: (day) => `最近使用 ${day}`,
        neverFired: "会话日志中没有它的记录。",
        create: "新建规则",
        edit: (path) => `编辑 ${path}`,
        delete: (name) => `删除 ${name}`,
        deleteBody: (count2) => count2 === 1 ? "将永久删除此文件：" : "此规则为多个工具各保存了一份，这些文件都将被删除：",
        name: "名称",
        savedAs: (path) => `保存为 ${path}`,
        body: "给模型的正文",
        bodyExample: "不要删除表。先改名，下一个版本再删除。",
        addField: "添加键…",
        view: "编辑方式",
        views: { fields: "字段", text: "整个文件" },
        onlyText: "修正文件头之后才能按字段编辑。",
        isSent: (when) => `何时发送：${when}。`,
        hasCopies: (paths) => `只会修改此文件。此规则还保存在 ${paths} 中。`,
        idle: "已保存的这条规则在此处未生效，因此可能不参与判断。",
        recipes: "配方",
        recipesHint: "现成的守卫，会按此项目调整后写入 .dsh/rules，可随意修改。",
        add: "添加",
        addRecipe: (name) => `添加 ${name}`,
        added: "已添加",
        noFit: "不适用",
        tryTitle: "试一次调用",
        tryKind: "调用类型",
        tryKinds: { command: "运行", write: "写入", read: "读取" },
        command: "要试的命令",
        filePath: "要试的文件",
        filePathExample: "路径，例如 db/001.sql",
        fileText: "文件的全部新内容",
        tryHint: "按新对话的第一次调用来判断，不会真正运行。",
        verdicts: { allow: "会运行。", warn: "会运行，但有警告。", ask: "会先询问你。", refuse: "会被拒绝。" },
        tryReason: "原因",
        toldModel: "模型会收到以下英文说明：",
        brokenGuards: (paths) => `但有守卫无法完整求值：${paths}`,
        triedUnused: "尚未启用的规则和权限也按已启用来判断。",
        backtest: "回测",
        backtestAll: "回测所有守卫",
        backtestHint: "看看此草稿在现有文件、历史提交和过往对话中会拒绝什么。",
        depth: "回溯范围",
        lastCommits: (count2) => `最近 ${count2} 次提交`,
        runBacktest: "运行回测",
        backtesting: "正在读取文件、提交和日志…",
        noGuards: "没有可回测的守卫。",
        parts: { tree: "现有匹配", commits: "提交", sessions: "过往调用" },
        treeNote: "已有的匹配不会被拦截",
        wouldBeRefused: "本会被拒绝",
        refusalsAmong: (calls) => `次拒绝，共 ${calls} 次调用`,
        nothingToJudge: "没有可判断的内容",
        chart: (refused, all) => `最近 ${all} 次提交中有 ${refused} 次本会被拒绝`,
        ruleFigures: (path, matches, commits, calls) => `${path}：${formatCount(matches)} 处匹配，${formatCount(commits)} 次提交，${formatCount(calls)} 次调用`,
        moreNoisy: (count2) => `另有 ${count2} 条规则有发现，可在各自的行中回测。`,
        shallow: "这是浅克隆。运行 git fetch --unshallow 可获取更早的提交。"
      }
    );
  }
});

// client/inject/messages.ts
var messages7;
var init_messages5 = __esm({
  "client/inject/messages.ts"() {
    "use strict";
    init_core();
    messages7 = defineMessages(
      {
        files: "Files",
        saving: "Saving…",
        checkIn: "Status in",
        checkInLabel: "Workspace to show the status for",
        noWorkspace: "Add a workspace to see the status of relative paths.",
        add: "Add path",
        full: (limit) => `The list holds up to ${limit} entries. One folder or glob can stand for many files.`,
        emptyTitle: "No files yet",
        emptyText: "Add the path of a file that the model should always know, such as docs/style.md. A relative path is looked up in each session’s own folder.",
        path: "Path",
        pathPlaceholder: "docs/style.md, a folder or a glob",
        agentsPlaceholder: "A file name, such as TEAM.md",
        mode: "Mode",
        chooseMode: "Choose a mode",
        modes: { system: "System prompt", everyRound: "Every turn", whenNeeded: "When needed", agents: "AGENTS" },
        workspace: "Workspace",
        anyWorkspace: "Any workspace",
        removedWorkspace: "Removed workspace",
        row: (number) => `Entry ${number}`,
        enabled: "Enabled",
        options: "Conditions and options",
        moveUp: "Move up",
        moveDown: "Move down",
        remove: "Remove",
        removeValue: (value) => `Remove ${value}`,
        removed: (path) => `Removed ${path}`,
        undo: "Undo",
        suggestions: "Suggestions",
        duplicate: (number) => `Repeats entry ${number}`,
        conditions: {
          files: "Files",
          keywords: "Keywords",
          contains: "File contains",
          commands: "Shell commands",
          branches: "Git branches",
          models: "Models",
          presets: "Presets",
          under: "Started under"
        },
        triggers: "Wait for any of",
        filters: "Only if all of these match",
        addValue: (example) => `${example}, then Enter`,
        notRooted: "Enter a full path, or one that starts with ~.",
        audience: "Audience",
        audiences: { all: "Everyone", main: "Main agent", subagents: "Subagents" },
        imports: "Follow @path imports",
        resend: "Send again after (turns)",
        resendSummary: (turns) => `again after ${turns} turns`,
        never: "Never",
        wholeNumber: (min, max) => `Enter a whole number from ${min} to ${max}.`,
        agentsHasNoOptions: "dsh loads AGENTS names itself, for every session: conditions and options do not apply.",
        triggerChangesMode: "With a trigger, the file is sent as in “When needed”, whatever the mode.",
        settings: "Settings",
        moreSettings: "More settings",
        reminder: "Reminder",
        reminders: { off: "Off", turn: "Every turn", step: "Every step" },
        inMinimal: "Also inject in minimal mode",
        maxFile: "Limit for one file",
        maxTotal: "Limit for one block",
        kilobytes: (max) => `Enter a number above 0 and up to ${max}.`,
        projectRules: "Load the project’s rule folders",
        holdWrites: "Hold a write until its rule is seen",
        warnTokens: "Warn above (tokens)",
        exclude: "Files that are never sent",
        keyInFile: (key) => `In cordis.patch.yml: ${key}`,
        allowedRoots: "Folders that links and imports may reach",
        rowOff: "File injection is switched off. Switch it on under Components below to edit its settings.",
        readOnly: "These settings are read-only in this profile.",
        sidecarDown: "The sidecar is not working, so no files are injected",
        checkFailed: "The files could not be checked",
        cost: "What a turn carries",
        costTotal: (count2) => `≈ ${count2} tokens in a new session’s first turn`,
        tokens: (count2) => `≈ ${count2} tokens`,
        costWhen: {
          system: "every request, cached",
          everyRound: "added each turn",
          whenNeeded: "once",
          agents: "once, by dsh",
          reminder: "added each time"
        },
        whenTriggered: (count2) => `; ≈ ${count2} more on triggers`,
        preview: "Preview the exact text",
        previews: {
          system: "System prompt",
          append: "Before your first message",
          reminder: "Reminder",
          instructions: "Loaded by dsh"
        },
        dshFiles: (count2) => `Besides these, dsh loads its own instruction files: ≈ ${count2} tokens`,
        nothingSent: "Nothing would be sent.",
        seeRules: "A project’s own rules, with their guards, switches and real costs, are under Plugins › Rules.",
        fileCount: (count2) => count2 === 1 ? "1 file" : `${count2} files`,
        showAll: (count2) => `Show all ${count2}`,
        warnings: (count2) => count2 === 1 ? "1 warning" : `${count2} warnings`,
        statuses: { injected: "Injected", waiting: "Waiting", skipped: "Skipped", fault: "To fix" },
        unfinished: "Needs a path and a mode",
        counts: {
          success: (count2) => `${count2} injected`,
          info: (count2) => `${count2} waiting`,
          neutral: (count2) => `${count2} skipped`,
          danger: (count2) => `${count2} to fix`,
          warning: (count2) => `${count2} with warnings`
        },
        ruleOf: (tool) => `${tool} rule`,
        activations: {
          always: "always on",
          scoped: "on a match",
          described: "chosen by the model",
          manual: "on request",
          whenBroken: "once its guard is broken"
        },
        importedBy: (path) => `Imported by ${path}`,
        session: "Injected files",
        sessionEmpty: "No files are listed for this session. Add some under Plugins › Prompt File Injector.",
        groups: {
          given: "Given to the model",
          next: "Sent with the next message",
          waiting: "Waiting",
          skipped: "Not given"
        },
        nothingGiven: "Nothing so far.",
        nextIsPredicted: "A prediction, from the settings and the files as they are now.",
        blockOutdated: "Files or settings have changed since this session’s system prompt was fixed. A new session gets them.",
        systemText: "The text in the system prompt"
      },
      {
        files: "文件",
        saving: "正在保存…",
        checkIn: "状态基于",
        checkInLabel: "用于显示状态的工作区",
        noWorkspace: "添加工作区后，才能查看相对路径的状态。",
        add: "添加路径",
        full: (limit) => `列表最多 ${limit} 项。一个文件夹或通配符可以代表多个文件。`,
        emptyTitle: "还没有文件",
        emptyText: "添加一个希望模型始终知道的文件路径，例如 docs/style.md。相对路径会在每个会话自己的目录中查找。",
        path: "路径",
        pathPlaceholder: "docs/style.md、文件夹或通配符",
        agentsPlaceholder: "文件名，例如 TEAM.md",
        mode: "模式",
        chooseMode: "选择模式",
        modes: { system: "系统提示词", everyRound: "每轮", whenNeeded: "按需", agents: "AGENTS" },
        workspace: "工作区",
        anyWorkspace: "任意工作区",
        removedWorkspace: "已移除的工作区",
        row: (number) => `第 ${number} 项`,
        enabled: "启用",
        options: "条件与选项",
        moveUp: "上移",
        moveDown: "下移",
        remove: "移除",
        removeValue: (value) => `移除 ${value}`,
        removed: (path) => `已移除 ${path}`,
        undo: "撤销",
        suggestions: "建议",
        duplicate: (number) => `与第 ${number} 项重复`,
        conditions: {
          files: "文件",
          keywords: "关键词",
          contains: "文件内容包含",
          commands: "Shell 命令",
          branches: "Git 分支",
          models: "模型",
          presets: "预设",
          under: "起始目录"
        },
        triggers: "等待任一触发条件",
        filters: "且以下条件全部满足",
        addValue: (example) => `如 ${example}，按回车添加`,
        notRooted: "请输入绝对路径，或以 ~ 开头的路径。",
        audience: "接收方",
        audiences: { all: "全部", main: "主智能体", subagents: "子智能体" },
        imports: "跟随 @路径 导入",
        resend: "间隔多少轮后重发",
        resendSummary: (turns) => `${turns} 轮后重发`,
        never: "从不",
        wholeNumber: (min, max) => `请输入 ${min} 到 ${max} 之间的整数。`,
        agentsHasNoOptions: "AGENTS 文件名由 dsh 自行为所有会话加载，条件和选项不起作用。",
        triggerChangesMode: "设置触发条件后，无论选择哪种模式，文件都按“按需”发送。",
        settings: "设置",
        moreSettings: "更多设置",
        reminder: "提醒",
        reminders: { off: "关闭", turn: "每轮", step: "每步" },
        inMinimal: "极简模式下也注入",
        maxFile: "单个文件上限",
        maxTotal: "单个内容块上限",
        kilobytes: (max) => `请输入大于 0 且不超过 ${max} 的数字。`,
        projectRules: "加载项目的规则文件夹",
        holdWrites: "先看到规则，再允许写入",
        warnTokens: "超过多少 token 时提醒",
        exclude: "从不发送的文件",
        keyInFile: (key) => `在 cordis.patch.yml 中：${key}`,
        allowedRoots: "链接和导入还可访问的文件夹",
        rowOff: "文件注入已关闭。请在下方的组件列表中开启后再编辑设置。",
        readOnly: "在当前配置中，这些设置为只读。",
        sidecarDown: "sidecar 无法工作，目前不会注入任何文件",
        checkFailed: "无法检查文件",
        cost: "每轮携带的内容",
        costTotal: (count2) => `新会话首轮约 ${count2} token`,
        tokens: (count2) => `约 ${count2} token`,
        costWhen: {
          system: "每次请求，可缓存",
          everyRound: "每轮追加",
          whenNeeded: "仅一次",
          agents: "由 dsh 加载一次",
          reminder: "每次追加"
        },
        whenTriggered: (count2) => `；触发后再增加约 ${count2}`,
        preview: "预览实际文本",
        previews: { system: "系统提示词", append: "第一条消息之前", reminder: "提醒", instructions: "由 dsh 加载" },
        dshFiles: (count2) => `此外，dsh 还会加载自己的指令文件：约 ${count2} token`,
        nothingSent: "不会发送任何内容。",
        seeRules: "项目自带的规则及其守卫、开关和实际开销，见“插件 › 规则”。",
        fileCount: (count2) => `${count2} 个文件`,
        showAll: (count2) => `显示全部 ${count2} 个`,
        warnings: (count2) => `${count2} 条警告`,
        statuses: { injected: "已注入", waiting: "等待中", skipped: "已跳过", fault: "需修正" },
        unfinished: "需要填写路径并选择模式",
        counts: {
          success: (count2) => `${count2} 个已注入`,
          info: (count2) => `${count2} 个等待中`,
          neutral: (count2) => `${count2} 个已跳过`,
          danger: (count2) => `${count2} 个需修正`,
          warning: (count2) => `${count2} 个有警告`
        },
        ruleOf: (tool) => `${tool} 规则`,
        activations: {
          always: "始终生效",
          scoped: "匹配时生效",
          described: "由模型选用",
          manual: "手动引用",
          whenBroken: "违反守卫后发送"
        },
        importedBy: (path) => `由 ${path} 导入`,
        session: "已注入的文件",
        sessionEmpty: "此会话没有配置任何文件。可在“插件 › 提示词文件注入”中添加。",
        groups: { given: "已交给模型", next: "随下一条消息发送", waiting: "等待中", skipped: "未发送" },
        nothingGiven: "目前还没有。",
        nextIsPredicted: "这是根据当前设置和文件做出的预测。",
        blockOutdated: "此会话的系统提示词固定之后，文件或设置已有改动。新会话才会生效。",
        systemText: "系统提示词中的文本"
      }
    );
  }
});

// client/inject/FileList.tsx
function useShorten() {
  const base = (0, import_react20.useContext)(BaseFolder);
  return (text) => withShortPaths(base, text);
}
function toneOf({ status, isFault }) {
  if (isFault) return "danger";
  return { injected: "success", waiting: "info", skipped: "neutral" }[status];
}
function Size({ bytes, tokens }) {
  const t = useText(messages7);
  return bytes > 0 && /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(Note, { children: formatBytes(bytes) + (tokens ? ` · ${t.tokens(formatCount(tokens))}` : "") });
}
function Verdict({ file }) {
  const t = useText(messages7);
  const short = useShorten();
  return /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(StatusDot, { tone: toneOf(file), children: file.reason ? /* @__PURE__ */ (0, import_jsx_runtime26.jsxs)("span", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime26.jsx)("strong", { children: file.isFault ? t.statuses.fault : t.statuses[file.status] }),
    " ",
    capitalise(short(file.reason))
  ] }) : t.statuses.injected });
}
function FileNotes({ file: { header, importedBy, warnings } }) {
  const t = useText(messages7);
  const short = useShorten();
  const reading = header && [
    t.ruleOf(TOOL_NAMES[header.dialect]),
    t.activations[header.activation],
    [...header.globs, ...header.keywords, ...header.contains, ...header.commands].join(", "),
    header.audience !== "all" && t.audiences[header.audience],
    header.description
  ];
  return /* @__PURE__ */ (0, import_jsx_runtime26.jsxs)(import_jsx_runtime26.Fragment, { children: [
    reading && /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(Note, { children: reading.filter(Boolean).join(" · ") }),
    importedBy && /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(Note, { children: t.importedBy(short(importedBy)) }),
    warnings.map((warning) => /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(Note, { tone: "warning", children: short(warning) }, warning))
  ] });
}
function FileHead({ file }) {
  const short = useShorten();
  return /* @__PURE__ */ (0, import_jsx_runtime26.jsxs)("div", { className: "pfi-file-head", children: [
    /* @__PURE__ */ (0, import_jsx_runtime26.jsx)("span", { className: "pfi-mono", title: file.path, children: short(file.path) }),
    /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(Size, { ...file })
  ] });
}
function ShortList({ items, children }) {
  const t = useText(messages7);
  const [showsAll, setShowsAll] = (0, import_react20.useState)(false);
  const shown = showsAll ? items : items.slice(0, SHOWN_AT_FIRST);
  return /* @__PURE__ */ (0, import_jsx_runtime26.jsxs)("ul", { className: "pfi-files", children: [
    shown.map((item, index) => /* @__PURE__ */ (0, import_jsx_runtime26.jsx)("li", { children: children(item) }, index)),
    shown.length < items.length && /* @__PURE__ */ (0, import_jsx_runtime26.jsx)("li", { children: /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(Button, { size: "sm", onClick: () => setShowsAll(true), children: t.showAll(formatCount(items.length)) }) })
  ] });
}
function FileList({ files }) {
  return /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(ShortList, { items: files, children: (file) => /* @__PURE__ */ (0, import_jsx_runtime26.jsxs)(import_jsx_runtime26.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(FileHead, { file }),
    /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(Verdict, { file }),
    /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(FileNotes, { file })
  ] }) });
}
function CarriedList({ files }) {
  const t = useText(messages7);
  const short = useShorten();
  return /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(ShortList, { items: files, children: (file) => /* @__PURE__ */ (0, import_jsx_runtime26.jsxs)(import_jsx_runtime26.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(FileHead, { file }),
    /* @__PURE__ */ (0, import_jsx_runtime26.jsx)(StatusDot, { tone: file.isWithdrawn ? "neutral" : "success", children: short([t.modes[file.mode], ...file.notes].join(" · ")) })
  ] }) });
}
var import_react20, import_jsx_runtime26, SHOWN_AT_FIRST, BaseFolder, capitalise;
var init_FileList = __esm({
  "client/inject/FileList.tsx"() {
    "use strict";
    import_react20 = require("react");
    init_core();
    init_ui();
    init_messages5();
    import_jsx_runtime26 = require("react/jsx-runtime");
    SHOWN_AT_FIRST = 30;
    BaseFolder = (0, import_react20.createContext)(void 0);
    capitalise = (text) => text.charAt(0).toUpperCase() + text.slice(1);
  }
});

// client/inject/Warnings.tsx
function Warnings({ warnings }) {
  const t = useText(messages7);
  const short = useShorten();
  if (!warnings.length) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(Fold, { title: /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(StatusDot, { tone: "warning", children: t.warnings(warnings.length) }), children: warnings.map((warning) => /* @__PURE__ */ (0, import_jsx_runtime27.jsx)(Note, { children: short(warning) }, warning)) });
}
var import_jsx_runtime27;
var init_Warnings = __esm({
  "client/inject/Warnings.tsx"() {
    "use strict";
    init_core();
    init_ui();
    init_FileList();
    init_messages5();
    import_jsx_runtime27 = require("react/jsx-runtime");
  }
});

// client/rules/Summary.tsx
function Figures({ figures }) {
  return /* @__PURE__ */ (0, import_jsx_runtime28.jsx)("dl", { className: "pfi-figures", children: figures.map(([name, value, note]) => /* @__PURE__ */ (0, import_jsx_runtime28.jsxs)("div", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime28.jsx)("dt", { children: name }),
    /* @__PURE__ */ (0, import_jsx_runtime28.jsx)("dd", { children: value }),
    /* @__PURE__ */ (0, import_jsx_runtime28.jsx)("dd", { children: note })
  ] }, name)) });
}
function Summary({ totals, count: count2, usage, isReading }) {
  const t = useText(messages6);
  const unknown = (name) => [name, "–", isReading ? t.readingLogs : ""];
  return /* @__PURE__ */ (0, import_jsx_runtime28.jsx)(
    Figures,
    {
      figures: [
        [t.inForce, t.outOf(formatCount(totals.inForce), formatCount(count2)), t.withGuards(formatCount(totals.guards))],
        [t.firstRequest, about(totals.tokens), t.firstRequestNote],
        usage ? [t.carried, about(usage.total.carriedTokens), t.carriedNote(usage.sessions)] : unknown(t.carried),
        usage ? [t.refusals, formatCount(usage.total.callsRefused), t.heldNote(formatCount(usage.total.writesHeld))] : unknown(t.refusals)
      ]
    }
  );
}
var import_jsx_runtime28, about;
var init_Summary = __esm({
  "client/rules/Summary.tsx"() {
    "use strict";
    init_core();
    init_ui();
    init_messages4();
    import_jsx_runtime28 = require("react/jsx-runtime");
    about = (tokens) => tokens ? `≈ ${formatCount(tokens)}` : "0";
  }
});

// client/rules/Backtest.tsx
function Backtest({ workspaceId, paths, draft, startsAtOnce }) {
  const t = useText(messages6);
  const [depth, setDepth] = (0, import_react21.useState)("200");
  const params = { workspaceId, paths, draft, commits: Number(depth) };
  const [asked, setAsked] = (0, import_react21.useState)();
  const isAsked = startsAtOnce || asked === JSON.stringify(params);
  const { data, error, loading, reload } = useCall("rules/backtest", isAsked ? params : null);
  function run() {
    setAsked(JSON.stringify(params));
    reload();
  }
  return /* @__PURE__ */ (0, import_jsx_runtime29.jsxs)(Stack, { className: "pfi-backtest", "aria-busy": loading, children: [
    /* @__PURE__ */ (0, import_jsx_runtime29.jsxs)(Inline, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(
        Select,
        {
          size: "sm",
          label: t.depth,
          value: depth,
          onChange: setDepth,
          options: DEPTHS.map((value) => ({ value, label: t.lastCommits(formatCount(Number(value))) }))
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(Button, { size: "sm", icon: "play", "aria-disabled": loading, onClick: () => loading || run(), children: t.runBacktest }),
      /* @__PURE__ */ (0, import_jsx_runtime29.jsx)("span", { role: "status", children: loading && /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(Note, { children: t.backtesting }) })
    ] }),
    error && /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(Note, { tone: "danger", children: error.message }),
    data ? /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(Findings, { ...data }) : !isAsked && /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(Note, { children: t.backtestHint })
  ] });
}
function Findings({ backtest: { rules, isShallow, warnings }, chart }) {
  const t = useText(messages6);
  if (!rules.length) return /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(Note, { children: t.noGuards });
  const sum = (items, read) => items.reduce((all, one) => all + read(one), 0);
  const share = (refused2, checked2) => checked2 ? t.outOf(formatCount(refused2), formatCount(checked2)) : "–";
  const calls = Math.max(...rules.map(({ sessions }) => sessions.checked));
  const refusedCalls = sum(rules, ({ sessions }) => sessions.refused);
  const weight = ({ tree, commits, sessions }) => [commits.refused + sessions.refused, tree.matches];
  const noisy = rules.filter((rule) => weight(rule).some(Boolean));
  noisy.sort((one, other) => weight(other)[0] - weight(one)[0] || weight(other)[1] - weight(one)[1]);
  const [refused, checked] = [sum(chart, (span) => span.refused), sum(chart, (span) => span.commits)];
  return /* @__PURE__ */ (0, import_jsx_runtime29.jsxs)(import_jsx_runtime29.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(
      Figures,
      {
        figures: [
          [t.parts.tree, formatCount(sum(rules, ({ tree }) => tree.matches)), t.treeNote],
          [t.parts.commits, share(refused, checked), checked ? t.wouldBeRefused : t.nothingToJudge],
          // Two rules may refuse one call, so the sum of several is no share of the calls.
          rules.length === 1 || !calls ? [t.parts.sessions, share(refusedCalls, calls), calls ? t.wouldBeRefused : t.nothingToJudge] : [t.parts.sessions, formatCount(refusedCalls), t.refusalsAmong(formatCount(calls))]
        ]
      }
    ),
    chart.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(Chart, { spans: chart, label: t.chart(formatCount(refused), formatCount(checked)) }),
    rules.length === 1 && /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(Examples, { rule: rules[0] }),
    rules.length > 1 && noisy.slice(0, MAX_RULES_SHOWN).map((rule) => /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(
      Fold,
      {
        title: t.ruleFigures(rule.path, rule.tree.matches, rule.commits.refused, rule.sessions.refused),
        children: /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(Examples, { rule })
      },
      rule.path
    )),
    noisy.length > MAX_RULES_SHOWN && /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(Note, { children: t.moreNoisy(formatCount(noisy.length - MAX_RULES_SHOWN)) }),
    [...isShallow ? [t.shallow] : [], ...warnings].map((warning, index) => /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(Note, { tone: "warning", children: warning }, index))
  ] });
}
function Chart({ spans, label }) {
  const language2 = useLanguage();
  const day = ({ time }) => new Date(time).toLocaleDateString(language2);
  return /* @__PURE__ */ (0, import_jsx_runtime29.jsxs)("div", { className: "pfi-chart", children: [
    /* @__PURE__ */ (0, import_jsx_runtime29.jsx)("div", { role: "img", "aria-label": label, children: spans.map((span, index) => /* @__PURE__ */ (0, import_jsx_runtime29.jsx)("span", { title: [day(span), span.example].filter(Boolean).join("\n"), children: span.refused > 0 && /* @__PURE__ */ (0, import_jsx_runtime29.jsx)("span", { style: { height: `${100 * span.refused / span.commits}%` } }) }, index)) }),
    /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(Note, { children: day(spans[0]) }),
    /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(Note, { children: day(spans[spans.length - 1]) })
  ] });
}
function Examples({ rule }) {
  const t = useText(messages6);
  const parts = PARTS.filter((part) => rule[part].examples.length);
  if (!parts.length) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime29.jsx)("dl", { className: "pfi-guard-keys pfi-examples", children: parts.map((part) => /* @__PURE__ */ (0, import_jsx_runtime29.jsxs)("div", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime29.jsx)("dt", { children: t.parts[part] }),
    /* @__PURE__ */ (0, import_jsx_runtime29.jsx)("dd", { children: rule[part].examples.map(({ at, text }, index) => /* @__PURE__ */ (0, import_jsx_runtime29.jsxs)("div", { children: [
      part === "commits" && /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(Note, { children: at }),
      /* @__PURE__ */ (0, import_jsx_runtime29.jsx)(WithCode, { text })
    ] }, index)) })
  ] }, part)) });
}
var import_react21, import_jsx_runtime29, DEPTHS, MAX_RULES_SHOWN, PARTS;
var init_Backtest = __esm({
  "client/rules/Backtest.tsx"() {
    "use strict";
    import_react21 = require("react");
    init_core();
    init_language();
    init_ui();
    init_messages4();
    init_Summary();
    import_jsx_runtime29 = require("react/jsx-runtime");
    DEPTHS = ["50", "200", "2000"];
    MAX_RULES_SHOWN = 30;
    PARTS = ["tree", "commits", "sessions"];
  }
});

// client/rules/RecipesDialog.tsx
function RecipesDialog({ workspaceId, onClose }) {
  const t = useText(messages6);
  const common = useText(messages2);
  const list = useCall("rules/recipes", { workspaceId });
  const action = useAction();
  const add = (name) => action.run(() => call("rules/addRecipe", { workspaceId, name }).finally(list.reload));
  return /* @__PURE__ */ (0, import_jsx_runtime30.jsxs)(Dialog, { title: t.recipes, width: 600, onClose, children: [
    /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(Note, { children: t.recipesHint }),
    /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(ErrorBanner, { error: list.error ?? action.error }),
    !list.data && !list.error && /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(Note, { children: common.loading }),
    /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(List, { children: list.data?.recipes.map(({ name, summary, isAdded, misfit }) => /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(
      ListRow,
      {
        title: name,
        muted: !isAdded && Boolean(misfit),
        badges: isAdded ? /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(Badge, { tone: "success", children: t.added }) : misfit && /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(Badge, { children: t.noFit }),
        description: !isAdded && misfit ? `${summary} (${misfit})` : summary,
        actions: !isAdded && !misfit && /* @__PURE__ */ (0, import_jsx_runtime30.jsx)(Button, { size: "sm", "aria-label": t.addRecipe(name), disabled: action.busy, onClick: () => add(name), children: t.add })
      },
      name
    )) })
  ] });
}
var import_jsx_runtime30;
var init_RecipesDialog = __esm({
  "client/rules/RecipesDialog.tsx"() {
    "use strict";
    init_core();
    init_ui();
    init_messages4();
    import_jsx_runtime30 = require("react/jsx-runtime");
  }
});

// client/rules/keys.ts
var chooser, keyMessages, labelOf;
var init_keys = __esm({
  "client/rules/keys.ts"() {
    "use strict";
    init_core();
    chooser = (unset, words) => (role, word) => words[`${role} ${word}`] ?? words[word] ?? (word || unset);
    keyMessages = defineMessages(
      {
        keys: {
          description: ["Description", "what the rule is about. Without a trigger, the model picks the rule by this."],
          files: ["Files", "the rule’s files, one glob on each line. A leading ! excludes. Without any, all files."],
          activation: ["Activation", "when the rule is sent, in its tool’s words."],
          alwaysApply: ["Always sent", "with No and no trigger, the rule waits to be picked or named."],
          keywords: ["Keywords", "words of a prompt that bring the rule, one on each line."],
          contains: ["Sent for text", "regular expressions on what the agent reads or writes, one on each line."],
          commands: ["Sent for commands", "regular expressions on each shell command, one on each line."],
          branches: ["Git branches", "the branches on which the rule holds, one glob on each line."],
          send: ["Send the text", "a guard whose text waits until it is broken adds no tokens."],
          forbid: ["Forbidden lines", "regular expressions that no added line may match, one on each line."],
          forbidCode: ["Forbidden code", "syntax patterns in ast-grep’s notation, one on each line."],
          forbidRun: ["Forbidden commands", "commands by their words, one on each line. | joins alternatives."],
          forbidCommands: ["Command patterns", "regular expressions that no command may match, one on each line."],
          forbidDiscards: ["No discarded work", "refuses a git command that would lose work which exists nowhere else."],
          readOnly: ["Read-only", "the rule’s files may not change."],
          requires: ["Must change too", "when the rule’s files change, so must a file that matches one of these globs."],
          verify: ["Must pass", "a command to run once the rule’s files have changed. {files} stands for them."],
          except: ["Except", "regular expressions. A line, command or piece of code that matches one passes."],
          exceptMatches: ["Except matches", "regular expressions, tried only on the forbidden text and not on its line."],
          exceptOutside: ["Except outside", "a command that works outside the project passes."],
          exceptFilesWith: ["Except files with", "regular expressions. A file whose text matches one passes."],
          changedBy: ["Changed only by", "the commands that may change the read-only files, one on each line."],
          action: ["When it is broken", "what happens to a call that breaks the guard."],
          refuses: ["Examples to refuse", "one on each line. dsh-sidecar check tests them."],
          allows: ["Examples to allow", "one on each line. dsh-sidecar check tests them."]
        },
        choice: chooser("Not set", {
          true: "Yes",
          false: "No",
          existing: "Committed files only",
          whenBroken: "Only once the guard is broken",
          "action ": "Refuse (the default)",
          block: "Refuse",
          ask: "Ask me",
          warn: "Warn"
        })
      },
      {
        keys: {
          description: ["描述", "规则的主题。没有触发条件时，模型据此选用规则。"],
          files: ["文件", "规则适用的文件，每行一个通配符。以 ! 开头表示排除。留空表示所有文件。"],
          activation: ["生效方式", "规则何时发送，沿用其所属工具的写法。"],
          alwaysApply: ["始终发送", "选“否”且没有触发条件时，规则等待被选用或点名。"],
          keywords: ["关键词", "消息中出现这些词时发送规则，每行一个。"],
          contains: ["按文本发送", "匹配代理读写内容的正则表达式，每行一个。"],
          commands: ["按命令发送", "匹配每条 shell 命令的正则表达式，每行一个。"],
          branches: ["Git 分支", "规则生效的分支，每行一个通配符。"],
          send: ["发送正文", "正文等到违反守卫后才发送，平时不占 token。"],
          forbid: ["禁止的行", "新增的行不得匹配的正则表达式，每行一个。"],
          forbidCode: ["禁止的代码", "ast-grep 写法的语法模式，每行一个。"],
          forbidRun: ["禁止的命令", "按词书写的命令，每行一条。用 | 连接多个选项。"],
          forbidCommands: ["命令模式", "任何命令都不得匹配的正则表达式，每行一个。"],
          forbidDiscards: ["不得丢弃工作", "拒绝会丢失仅此一份的工作的 git 命令。"],
          readOnly: ["只读", "规则的文件不得改动。"],
          requires: ["必须同时改动", "规则的文件改动时，必须同时改动一个匹配这些通配符的文件。"],
          verify: ["必须通过", "规则的文件改动后要运行的命令。{files} 代表这些文件。"],
          except: ["例外", "正则表达式。与之匹配的行、命令或代码不受限制。"],
          exceptMatches: ["例外的匹配", "正则表达式，只用于被禁止的那段文本，而不是整行。"],
          exceptOutside: ["项目之外除外", "在项目之外工作的命令不受限制。"],
          exceptFilesWith: ["例外的文件", "正则表达式。内容与之匹配的文件不受限制。"],
          changedBy: ["仅可由此改动", "可以改动只读文件的命令，每行一条。"],
          action: ["违反时", "如何处理违反守卫的调用。"],
          refuses: ["应拒绝的示例", "每行一个，由 dsh-sidecar check 测试。"],
          allows: ["应放行的示例", "每行一个，由 dsh-sidecar check 测试。"]
        },
        choice: chooser("未设置", {
          true: "是",
          false: "否",
          existing: "仅限已提交的文件",
          whenBroken: "仅在违反守卫之后",
          "action ": "拒绝（默认）",
          block: "拒绝",
          ask: "询问我",
          warn: "警告"
        })
      }
    );
    labelOf = (texts, role) => texts.keys[role]?.[0] ?? role;
  }
});

// client/rules/RuleDetails.tsx
function RuleDetails({ rule, workspaceId, onEdit, onDelete }) {
  const t = useText(messages6);
  const common = useText(messages2);
  const pathsOf = (isWanted) => rule.files.filter(isWanted).map(({ path }) => path);
  const editable = pathsOf((file) => file.isEditable);
  const guarded = pathsOf((file) => file.guards.length > 0);
  const isListed = rule.kind === "rule" && !rule.switch && rule.status === "active";
  return /* @__PURE__ */ (0, import_jsx_runtime31.jsxs)(Stack, { children: [
    rule.files.map((file, index) => /* @__PURE__ */ (0, import_jsx_runtime31.jsxs)(Stack, { gap: 4, children: [
      /* @__PURE__ */ (0, import_jsx_runtime31.jsxs)(Inline, { children: [
        /* @__PURE__ */ (0, import_jsx_runtime31.jsxs)(Inline, { className: "pfi-grow", children: [
          /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(Code, { children: file.path }),
          file.tool && /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(Badge, { children: TOOL_NAMES[file.tool] }),
          file.isPersonal && /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(Badge, { children: t.personal })
        ] }),
        file.isEditable && /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(Button, { size: "sm", icon: "edit", "aria-label": t.edit(file.path), onClick: () => onEdit(file.path), children: common.edit }),
        index === 0 && editable.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(Button, { size: "sm", variant: "danger", "aria-label": t.delete(rule.name), onClick: () => onDelete(editable), children: common.delete })
      ] }),
      file.reason && /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(Note, { tone: file.status === "broken" ? "warning" : void 0, children: file.reason }),
      file.warnings.map((warning) => /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(Note, { tone: "warning", children: warning }, warning)),
      file.guards.map((guard) => /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(GuardKeys, { guard }, guard.action))
    ] }, file.path)),
    rule.kind !== "rule" && /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(Note, { children: t.elsewhere[rule.kind] }),
    isListed && /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(Note, { children: t.elsewhere.listed }),
    rule.usage && /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(Usage, { usage: rule.usage }),
    workspaceId && rule.kind === "rule" && guarded.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(Fold, { title: t.backtest, children: /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(Backtest, { workspaceId, paths: guarded, startsAtOnce: true }, JSON.stringify(rule.files)) })
  ] });
}
function GuardKeys({ guard: { action, files, keys, needsTrust, problems } }) {
  const t = useText(messages6);
  const texts = useText(keyMessages);
  const lines = keys.map(({ key, values }) => ({
    name: key === "permissions" ? t.actions[action] : labelOf(texts, key),
    values
  }));
  if (files) lines.unshift({ name: labelOf(texts, "files"), values: files.length ? files : [t.allFiles] });
  return /* @__PURE__ */ (0, import_jsx_runtime31.jsxs)(import_jsx_runtime31.Fragment, { children: [
    lines.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime31.jsx)("dl", { className: "pfi-guard-keys", children: lines.map(({ name, values }) => /* @__PURE__ */ (0, import_jsx_runtime31.jsxs)("div", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime31.jsx)("dt", { children: name }),
      /* @__PURE__ */ (0, import_jsx_runtime31.jsx)("dd", { className: "pfi-mono", children: values.join("\n") })
    ] }, name)) }),
    needsTrust && /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(Note, { tone: "warning", children: t.needsTrust }),
    problems.map((problem) => /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(Note, { tone: "danger", children: t.broken(problem) }, problem))
  ] });
}
function Usage({ usage }) {
  const t = useText(messages6);
  const language2 = useLanguage();
  const parts = COUNTS.filter((key) => usage[key] > 0).map((key) => `${t.counts[key]} ${formatCount(usage[key])}`);
  if (usage.lastUsed) parts.push(t.lastUsed(new Date(usage.lastUsed).toLocaleDateString(language2)));
  return /* @__PURE__ */ (0, import_jsx_runtime31.jsxs)("div", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(Note, { children: parts.join(" · ") || t.neverFired }),
    usage.remedy && /* @__PURE__ */ (0, import_jsx_runtime31.jsx)(Note, { tone: "info", children: usage.remedy })
  ] });
}
var import_jsx_runtime31, COUNTS;
var init_RuleDetails = __esm({
  "client/rules/RuleDetails.tsx"() {
    "use strict";
    init_core();
    init_language();
    init_ui();
    init_Backtest();
    init_keys();
    init_messages4();
    import_jsx_runtime31 = require("react/jsx-runtime");
    COUNTS = ["sessions", "deliveries", "continuations", "rejections", "waivers"];
  }
});

// client/rules/HeaderFields.tsx
function HeaderFields({ fields, typed, onChange }) {
  const t = useText(messages6);
  const texts = useText(keyMessages);
  const [added, setAdded] = (0, import_react22.useState)([]);
  const isShown = ({ key, role, value }) => ALWAYS_SHOWN.has(role) || value !== "" || added.includes(key);
  const others = fields.filter((field) => !isShown(field));
  return /* @__PURE__ */ (0, import_jsx_runtime32.jsxs)(import_jsx_runtime32.Fragment, { children: [
    fields.filter(isShown).map((field) => /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(
      HeaderField,
      {
        field,
        value: typed[field.key] ?? field.value,
        onChange: (value) => onChange(field.key, value)
      },
      field.key
    )),
    others.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime32.jsx)("div", { children: /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(
      Select,
      {
        size: "sm",
        label: t.addField,
        value: "",
        options: [
          { value: "", label: t.addField, disabled: true },
          ...others.map(({ key, role }) => ({ value: key, label: `${labelOf(texts, role)} (${key})` }))
        ],
        onChange: (key) => setAdded([...added, key])
      }
    ) })
  ] });
}
function HeaderField({ field, value, onChange }) {
  const texts = useText(keyMessages);
  const { key, role, syntax, choices } = field;
  const control = { label: labelOf(texts, role), value, onChange };
  const words = [.../* @__PURE__ */ new Set(["", ...choices, field.value])];
  const rows = Math.min(value.split("\n").length, MAX_ROWS);
  return /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(Field, { label: control.label, help: `${key}: ${texts.keys[role]?.[1] ?? ""}`, children: syntax === "choice" ? /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(Select, { ...control, options: words.map((word) => ({ value: word, label: texts.choice(role, word) })) }) : syntax === "sentence" ? /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(TextField, { ...control }) : /* @__PURE__ */ (0, import_jsx_runtime32.jsx)(TextArea, { ...control, mono: true, rows, placeholder: EXAMPLES[role] }) });
}
var import_react22, import_jsx_runtime32, ALWAYS_SHOWN, MAX_ROWS, EXAMPLES;
var init_HeaderFields = __esm({
  "client/rules/HeaderFields.tsx"() {
    "use strict";
    import_react22 = require("react");
    init_core();
    init_ui();
    init_keys();
    init_messages4();
    import_jsx_runtime32 = require("react/jsx-runtime");
    ALWAYS_SHOWN = /* @__PURE__ */ new Set(["files", "forbid", "forbidRun", "action"]);
    MAX_ROWS = 8;
    EXAMPLES = {
      files: "db/**/*.sql",
      keywords: "release",
      contains: "useEffect",
      commands: "^git commit",
      branches: "main",
      forbid: String.raw`(?i)\bdrop\s+table\b`,
      forbidCode: "console.log($$$)",
      forbidRun: "git push --force|-f",
      forbidCommands: "^psql .*prod",
      requires: "migrations/**",
      verify: "npm run lint -- {files}",
      changedBy: "pnpm install|add"
    };
  }
});

// client/rules/TryBox.tsx
function TryBox({ workspaceId, draft, rules }) {
  const t = useText(messages6);
  const [kind, setKind] = (0, import_react23.useState)("command");
  const [command, setCommand] = (0, import_react23.useState)("");
  const [path, setPath] = (0, import_react23.useState)("");
  const [text, setText] = (0, import_react23.useState)("");
  const calls = {
    command: { kind: "command", text: command },
    write: { kind: "write", path: path.trim(), text },
    read: { kind: "read", path: path.trim() }
  };
  const isComplete = (kind === "command" ? command : path).trim() !== "";
  const params = isComplete ? { workspaceId, call: calls[kind], draft } : null;
  const { data, error, loading, reload } = useCall("rules/try", params, WHILE_TYPING);
  (0, import_react23.useEffect)(reload, [rules, reload]);
  const trial = data?.trial;
  const isDoubtful = trial?.verdict === "allow" && trial.brokenGuards.length > 0;
  return /* @__PURE__ */ (0, import_jsx_runtime33.jsxs)(Stack, { gap: 8, className: "pfi-try", children: [
    /* @__PURE__ */ (0, import_jsx_runtime33.jsx)(
      Segmented,
      {
        size: "sm",
        label: t.tryKind,
        value: kind,
        onChange: setKind,
        options: KINDS.map((value) => ({ value, label: t.tryKinds[value] }))
      }
    ),
    kind === "command" ? /* @__PURE__ */ (0, import_jsx_runtime33.jsx)(
      TextArea,
      {
        label: t.command,
        placeholder: "git push --force",
        mono: true,
        rows: 2,
        value: command,
        onChange: setCommand
      }
    ) : /* @__PURE__ */ (0, import_jsx_runtime33.jsx)(
      TextField,
      {
        label: t.filePath,
        placeholder: t.filePathExample,
        mono: true,
        value: path,
        onChange: setPath,
        onKeyDown: (event) => event.key === "Enter" && !event.nativeEvent.isComposing && event.preventDefault()
      }
    ),
    kind === "write" && /* @__PURE__ */ (0, import_jsx_runtime33.jsx)(TextArea, { label: t.fileText, placeholder: t.fileText, mono: true, rows: 3, value: text, onChange: setText }),
    /* @__PURE__ */ (0, import_jsx_runtime33.jsxs)(Stack, { gap: 6, role: "status", "aria-busy": loading, children: [
      !isComplete && /* @__PURE__ */ (0, import_jsx_runtime33.jsx)(Note, { children: t.tryHint }),
      error && /* @__PURE__ */ (0, import_jsx_runtime33.jsx)(Note, { tone: "danger", children: error.message }),
      trial && /* @__PURE__ */ (0, import_jsx_runtime33.jsxs)(import_jsx_runtime33.Fragment, { children: [
        /* @__PURE__ */ (0, import_jsx_runtime33.jsx)(StatusDot, { tone: loading ? "neutral" : isDoubtful ? "warning" : TONES2[trial.verdict], children: /* @__PURE__ */ (0, import_jsx_runtime33.jsx)("strong", { children: t.verdicts[trial.verdict] }) }),
        trial.verdict === "refuse" && /* @__PURE__ */ (0, import_jsx_runtime33.jsx)(Note, { children: t.toldModel }),
        trial.reason && /* @__PURE__ */ (0, import_jsx_runtime33.jsx)(CodeBlock, { label: t.tryReason, text: trial.reason, maxHeight: 168 }),
        isDoubtful && /* @__PURE__ */ (0, import_jsx_runtime33.jsx)(Note, { tone: "warning", children: t.brokenGuards(trial.brokenGuards.join(", ")) }),
        !data.isInUse && /* @__PURE__ */ (0, import_jsx_runtime33.jsx)(Note, { children: t.triedUnused })
      ] })
    ] })
  ] });
}
var import_react23, import_jsx_runtime33, KINDS, TONES2;
var init_TryBox = __esm({
  "client/rules/TryBox.tsx"() {
    "use strict";
    import_react23 = require("react");
    init_core();
    init_ui();
    init_api2();
    init_messages4();
    import_jsx_runtime33 = require("react/jsx-runtime");
    KINDS = ["command", "write", "read"];
    TONES2 = { allow: "success", warn: "info", ask: "warning", refuse: "danger" };
  }
});

// client/rules/RuleEditor.tsx
function RuleEditor({ workspaceId, isInProject, path, copies, isIdle, opened, onClose }) {
  const t = useText(messages6);
  const common = useText(messages2);
  const [saved, setSaved] = (0, import_react24.useState)(opened);
  const [name, setName] = (0, import_react24.useState)("");
  const [edits, setEdits] = (0, import_react24.useState)(editsOf(opened.preview, "fields"));
  const changing = useAction();
  const { text, form, fields, body } = edits;
  const stem = name.trim().replace(/\.md$/, "");
  const draft = { path: path ?? `.dsh/rules/${stem || "new-rule"}.md`, text, fields, body };
  const preview = useCall("rules/preview", { workspaceId, draft }, WHILE_TYPING);
  const view = form ? "fields" : "text";
  const isChanged = text !== saved.preview.text || Boolean(form?.fields.some(({ key, value }) => (fields[key] ?? value) !== value)) || body !== void 0 && body !== form?.body;
  const changeView = (to) => void changing.run(async () => setEdits(editsOf(await call("rules/preview", { workspaceId, draft }), to)));
  const save2 = (version) => call("rules/save", { workspaceId, draft, version });
  const reopen = () => call("rules/open", { workspaceId, path });
  async function loadTheirs() {
    const theirs = await reopen();
    setSaved(theirs);
    setEdits(editsOf(theirs.preview, view));
  }
  async function overwrite() {
    const theirs = await reopen().catch((error) => {
      if (error instanceof CallError && error.code === "missing") return void 0;
      throw error;
    });
    return save2(theirs?.version);
  }
  return /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(
    FormDialog,
    {
      width: isInProject ? 1e3 : 640,
      title: path ? t.edit(path) : t.create,
      dirty: isChanged || stem !== "",
      canSubmit: Boolean(path) || stem !== "" && isChanged,
      onSubmit: () => save2(saved.version),
      onClose,
      remedies: (code, retry, dismiss) => code === "conflict" && /* @__PURE__ */ (0, import_jsx_runtime34.jsxs)(import_jsx_runtime34.Fragment, { children: [
        /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(Button, { size: "sm", onClick: () => changing.run(loadTheirs).then((isLoaded) => isLoaded && dismiss()), children: common.loadTheirs }),
        /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(Button, { size: "sm", onClick: () => retry(overwrite), children: common.overwrite })
      ] }),
      children: /* @__PURE__ */ (0, import_jsx_runtime34.jsxs)("div", { className: "pfi-rule-editor", children: [
        /* @__PURE__ */ (0, import_jsx_runtime34.jsxs)(Stack, { children: [
          !path && /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(Field, { label: t.name, hint: t.savedAs(draft.path), children: /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(TextField, { label: t.name, mono: true, placeholder: "no-dropped-tables", value: name, onChange: setName }) }),
          /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(
            Segmented,
            {
              size: "sm",
              label: t.view,
              value: view,
              onChange: changeView,
              options: [
                { value: "fields", label: t.views.fields },
                { value: "text", label: t.views.text }
              ]
            }
          ),
          /* @__PURE__ */ (0, import_jsx_runtime34.jsxs)("fieldset", { className: "pfi-stack", disabled: changing.busy, children: [
            copies.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(Banner, { tone: "neutral", children: t.hasCopies(copies.join(", ")) }),
            form ? /* @__PURE__ */ (0, import_jsx_runtime34.jsxs)(import_jsx_runtime34.Fragment, { children: [
              /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(Field, { label: t.body, children: /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(
                TextArea,
                {
                  label: t.body,
                  rows: 5,
                  placeholder: t.bodyExample,
                  value: body ?? form.body,
                  onChange: (typed) => setEdits({ ...edits, body: typed })
                }
              ) }),
              /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(
                HeaderFields,
                {
                  fields: form.fields,
                  typed: fields,
                  onChange: (key, value) => setEdits({ ...edits, fields: { ...fields, [key]: value } })
                },
                text
              )
            ] }) : /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(Field, { label: t.views.text, hint: preview.data && !preview.data.form && t.onlyText, children: /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(
              TextArea,
              {
                label: t.views.text,
                mono: true,
                rows: 20,
                value: text,
                onChange: (typed) => setEdits({ ...edits, text: typed })
              }
            ) })
          ] })
        ] }),
        /* @__PURE__ */ (0, import_jsx_runtime34.jsxs)(Stack, { gap: 16, children: [
          /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(Stack, { gap: 6, children: /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(Reading, { preview: preview.data, error: changing.error ?? preview.error }) }),
          isInProject && /* @__PURE__ */ (0, import_jsx_runtime34.jsxs)(import_jsx_runtime34.Fragment, { children: [
            /* @__PURE__ */ (0, import_jsx_runtime34.jsxs)(Section, { title: t.tryTitle, children: [
              isIdle && /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(Note, { tone: "warning", children: t.idle }),
              /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(TryBox, { workspaceId, draft })
            ] }),
            /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(Section, { title: t.backtest, children: /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(Backtest, { workspaceId, draft }) })
          ] })
        ] })
      ] })
    }
  );
}
function Reading({ preview, error }) {
  const t = useText(messages6);
  const errors = [...error ? [error.message] : [], ...preview?.errors ?? []];
  return /* @__PURE__ */ (0, import_jsx_runtime34.jsxs)(import_jsx_runtime34.Fragment, { children: [
    preview?.sent && /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(Note, { children: t.isSent(preview.sent) }),
    errors.map((problem) => /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(Note, { tone: "danger", children: problem }, problem)),
    preview?.warnings.map((warning) => /* @__PURE__ */ (0, import_jsx_runtime34.jsx)(Note, { tone: "warning", children: warning }, warning))
  ] });
}
var import_react24, import_jsx_runtime34, editsOf;
var init_RuleEditor = __esm({
  "client/rules/RuleEditor.tsx"() {
    "use strict";
    import_react24 = require("react");
    init_core();
    init_ui();
    init_ui();
    init_api2();
    init_Backtest();
    init_HeaderFields();
    init_messages4();
    init_TryBox();
    import_jsx_runtime34 = require("react/jsx-runtime");
    editsOf = ({ text, form }, view) => ({
      text,
      form: view === "fields" ? form : null,
      fields: {}
    });
  }
});

// client/rules/RuleTable.tsx
function sortKey(rule, column) {
  if (column === "name" || column === "sent") return rule[column] ?? "";
  if (column === "guard") return Math.max(0, ...guardsOf(rule).map(({ action }) => STRICTNESS[action]));
  return figuresOf(rule.tokens, rule.usage)[column] ?? 0;
}
function RuleTable({ rules, totals, usage, search, onSwitch, details }) {
  const t = useText(messages6);
  const [order, setOrder] = (0, import_react25.useState)();
  const [showsAll, setShowsAll] = (0, import_react25.useState)(false);
  const [openId, setOpenId] = (0, import_react25.useState)();
  const found = (0, import_react25.useMemo)(() => {
    const words = search.toLowerCase().split(/\s+/);
    const matching = rules.filter((rule) => {
      const keys = guardsOf(rule).flatMap((guard) => guard.keys.flatMap(({ key, values }) => [key, ...values]));
      const text = [rule.sent, t.statuses[rule.status], ...rule.files.map(({ path }) => path), ...keys].join("\n");
      return words.every((word) => text.toLowerCase().includes(word));
    });
    if (!order) return matching;
    const { compare } = new Intl.Collator(void 0, { numeric: true });
    return matching.sort((one, other) => {
      const [a, b] = (order.isAscending ? [one, other] : [other, one]).map((rule) => sortKey(rule, order.by));
      return typeof a === "string" ? compare(a, String(b)) : a - Number(b);
    });
  }, [rules, search, order, t]);
  const shown = new Set(showsAll ? found : found.slice(0, SHOWN_AT_FIRST2));
  const rest = rules.filter((rule) => !shown.has(rule)).map((rule) => figuresOf(rule.tokens, rule.usage));
  const sum = (column) => rest.reduce((total, figures) => total + (figures[column] ?? 0), 0);
  const ofRest = usage ? Object.fromEntries(FIGURES.map((column) => [column, sum(column)])) : { tokens: sum("tokens") };
  const sortBy = (by) => setOrder({ by, isAscending: by === order?.by ? !order.isAscending : by === "name" || by === "sent" });
  const direction = order?.isAscending ? "ascending" : "descending";
  return /* @__PURE__ */ (0, import_jsx_runtime35.jsxs)("table", { className: "pfi-rules", "aria-label": t.title, children: [
    /* @__PURE__ */ (0, import_jsx_runtime35.jsx)("thead", { children: /* @__PURE__ */ (0, import_jsx_runtime35.jsx)("tr", { children: [...TEXTS, ...FIGURES].map((column) => /* @__PURE__ */ (0, import_jsx_runtime35.jsx)("th", { scope: "col", "data-column": column, "aria-sort": column === order?.by ? direction : void 0, children: /* @__PURE__ */ (0, import_jsx_runtime35.jsxs)("button", { type: "button", title: t.columnHelp[column], onClick: () => sortBy(column), children: [
      t.columns[column],
      column === order?.by && /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(Icon, { name: "chevronDown", size: 12 })
    ] }) }, column)) }) }),
    /* @__PURE__ */ (0, import_jsx_runtime35.jsx)("tbody", { children: [...shown].map((rule) => /* @__PURE__ */ (0, import_jsx_runtime35.jsxs)(import_react25.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(
        RuleRow,
        {
          rule,
          isOpen: rule.id === openId,
          onToggle: () => setOpenId(rule.id === openId ? void 0 : rule.id),
          onSwitch
        }
      ),
      rule.id === openId && /* @__PURE__ */ (0, import_jsx_runtime35.jsx)("tr", { className: "pfi-rule-details", children: /* @__PURE__ */ (0, import_jsx_runtime35.jsx)("td", { colSpan: TEXTS.length + FIGURES.length, children: details(rule) }) })
    ] }, rule.id)) }),
    /* @__PURE__ */ (0, import_jsx_runtime35.jsxs)("tfoot", { children: [
      rest.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime35.jsxs)(SumRow, { figures: ofRest, children: [
        shown.size > 0 ? t.more(formatCount(rest.length)) : t.noMatch(formatCount(rest.length)),
        shown.size < found.length && /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(Button, { size: "sm", onClick: () => setShowsAll(true), children: t.showAll(formatCount(found.length)) })
      ] }),
      usage && usage.formerPaths.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(SumRow, { figures: figuresOf(0, usage.former), children: /* @__PURE__ */ (0, import_jsx_runtime35.jsx)("span", { title: usage.formerPaths.join("\n"), children: t.former(formatCount(usage.formerPaths.length)) }) }),
      /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(SumRow, { figures: figuresOf(totals.framingTokens, usage && { carriedTokens: usage.framingTokens }), children: t.framing }),
      /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(SumRow, { figures: figuresOf(totals.tokens, usage?.total), children: t.total })
    ] })
  ] });
}
function FigureCells({ figures }) {
  const t = useText(messages6);
  return FIGURES.map((column) => /* @__PURE__ */ (0, import_jsx_runtime35.jsx)("td", { "data-column": column, "data-label": t.columns[column], "data-zero": !figures[column] || void 0, children: figures[column] ? formatCount(figures[column]) : "–" }, column));
}
function SumRow({ figures, children }) {
  return /* @__PURE__ */ (0, import_jsx_runtime35.jsxs)("tr", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime35.jsx)("th", { scope: "row", colSpan: TEXTS.length, children }),
    /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(FigureCells, { figures })
  ] });
}
function RuleRow({ rule, isOpen, onToggle, onSwitch }) {
  const t = useText(messages6);
  const { files, status, switch: own } = rule;
  const guards = guardsOf(rule);
  const keys = new Set(guards.flatMap((guard) => guard.keys.map(({ key }) => key)));
  const copies = new Set(files.slice(1).map(({ tool, path }) => tool ? TOOL_NAMES[tool] : path));
  return /* @__PURE__ */ (0, import_jsx_runtime35.jsxs)("tr", { "data-status": status, "data-open": isOpen || void 0, children: [
    /* @__PURE__ */ (0, import_jsx_runtime35.jsx)("th", { scope: "row", children: /* @__PURE__ */ (0, import_jsx_runtime35.jsxs)("div", { className: "pfi-rule-head", children: [
      own ? /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(Switch, { label: t.enable(files[0].path), checked: own.isOn, onChange: (on) => onSwitch(own.ids, on) }) : /* @__PURE__ */ (0, import_jsx_runtime35.jsx)("span", {}),
      /* @__PURE__ */ (0, import_jsx_runtime35.jsxs)("div", { children: [
        /* @__PURE__ */ (0, import_jsx_runtime35.jsxs)("button", { type: "button", "aria-expanded": isOpen, onClick: onToggle, children: [
          rule.name,
          /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(Icon, { name: isOpen ? "chevronDown" : "chevronRight", size: 12 })
        ] }),
        status !== "active" && /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(Badge, { tone: status === "broken" ? "danger" : "neutral", children: t.statuses[status] }),
        files[0].path !== rule.name && /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(Note, { children: files[0].path }),
        copies.size > 0 && /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(Note, { children: t.alsoFor([...copies].join(", ")) })
      ] })
    ] }) }),
    /* @__PURE__ */ (0, import_jsx_runtime35.jsxs)("td", { "data-column": "sent", children: [
      /* @__PURE__ */ (0, import_jsx_runtime35.jsx)("div", { className: "pfi-clamp", children: rule.reason && status === "skipped" ? rule.reason : rule.sent }),
      rule.tokensOnDemand > 0 && /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(Note, { children: t.onDemand(formatCount(rule.tokensOnDemand)) })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime35.jsxs)("td", { "data-column": "guard", children: [
      [...new Set(guards.map(({ action }) => action))].map((action) => /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(Badge, { tone: guards.some(({ holds }) => holds) ? ACTION_TONES[action] : "neutral", children: t.actions[action] }, action)),
      keys.size > 0 && /* @__PURE__ */ (0, import_jsx_runtime35.jsx)("div", { className: "pfi-clamp", children: /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(Note, { children: [...keys].join(", ") }) })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime35.jsx)(FigureCells, { figures: figuresOf(rule.tokens, rule.usage) })
  ] });
}
var import_react25, import_jsx_runtime35, SHOWN_AT_FIRST2, TEXTS, FIGURES, STRICTNESS, figuresOf, guardsOf;
var init_RuleTable = __esm({
  "client/rules/RuleTable.tsx"() {
    "use strict";
    import_react25 = require("react");
    init_core();
    init_ui();
    init_api2();
    init_messages4();
    import_jsx_runtime35 = require("react/jsx-runtime");
    SHOWN_AT_FIRST2 = 50;
    TEXTS = ["name", "sent", "guard"];
    FIGURES = ["tokens", "carriedTokens", "writesHeld", "callsRefused"];
    STRICTNESS = { warn: 1, ask: 2, block: 3 };
    figuresOf = (tokens, usage) => ({ ...usage, tokens });
    guardsOf = (rule) => rule.files.flatMap((file) => file.guards);
  }
});

// client/rules/useRules.ts
function useRules(workspaceId) {
  const list = useCall("rules/list", { workspaceId });
  const { data, reload } = list;
  (0, import_react26.useEffect)(() => choicesMade.subscribe(reload), [reload]);
  (0, import_react26.useEffect)(() => {
    window.addEventListener("focus", reload);
    return () => window.removeEventListener("focus", reload);
  }, [reload]);
  const logged = useCall("rules/list", workspaceId ? { workspaceId, readsLogs: true } : null);
  const shapes = (0, import_react26.useMemo)(
    () => [data, logged.data].map((one) => one?.rules.map(shapeOf).join("\n")),
    [data, logged.data]
  );
  const outdatedBy = shapes[1] !== void 0 && shapes[0] !== shapes[1] ? shapes[0] : void 0;
  const reloadLogs = logged.reload;
  (0, import_react26.useEffect)(() => {
    if (outdatedBy !== void 0) reloadLogs();
  }, [outdatedBy, reloadLogs]);
  const current = outdatedBy === void 0 ? logged.data : void 0;
  const rules = (0, import_react26.useMemo)(() => {
    const usages = new Map(current?.rules.map(({ id, usage }) => [id, usage]));
    return data?.rules.map((rule) => ({ ...rule, usage: usages.get(rule.id) })) ?? [];
  }, [data, current]);
  return { list, logged, rules, usage: current?.usage ?? void 0 };
}
var import_react26, shapeOf;
var init_useRules = __esm({
  "client/rules/useRules.ts"() {
    "use strict";
    import_react26 = require("react");
    init_core();
    init_changes();
    shapeOf = ({ id, files }) => [id, ...files.map(({ path }) => path)].join("\0");
  }
});

// client/rules/RulesTab.tsx
function RulesTab() {
  const workspaceId = useScope()?.workspaceId;
  const t = useText(messages6);
  const { list, logged, rules, usage } = useRules(workspaceId);
  const action = useAction();
  const [search, setSearch] = (0, import_react27.useState)("");
  const [task, setTask] = (0, import_react27.useState)();
  const { data } = list;
  const isInProject = Boolean(data?.root);
  const choose = (choice) => void action.run(() => call("project/choose", { workspaceId, choice }).finally(announceChoice));
  const edit = (path, rule) => void action.run(async () => {
    const copies = rule?.files.map((file) => file.path).filter((other) => other !== path) ?? [];
    const { status, guards = [] } = rule?.files.find((file) => file.path === path) ?? {};
    const isIdle = status === "off" || status === "skipped" && guards.length > 0;
    setTask({ kind: "edit", path, copies, isIdle, opened: await call("rules/open", { workspaceId, path }) });
  });
  function close() {
    setTask(void 0);
    list.reload();
  }
  function reloadAll() {
    list.reload();
    logged.reload();
  }
  const toolbar = /* @__PURE__ */ (0, import_jsx_runtime36.jsxs)(import_jsx_runtime36.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime36.jsx)(ScopePicker, {}),
    /* @__PURE__ */ (0, import_jsx_runtime36.jsx)(
      TextField,
      {
        type: "search",
        label: t.search,
        placeholder: t.search,
        style: { width: 200 },
        value: search,
        onChange: setSearch
      }
    )
  ] });
  const actions = /* @__PURE__ */ (0, import_jsx_runtime36.jsxs)(import_jsx_runtime36.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime36.jsx)(Button, { disabled: !isInProject, onClick: () => setTask({ kind: "recipes" }), children: t.recipes }),
    /* @__PURE__ */ (0, import_jsx_runtime36.jsx)(Button, { variant: "primary", icon: "plus", disabled: !isInProject, onClick: () => edit(), children: t.create })
  ] });
  return /* @__PURE__ */ (0, import_jsx_runtime36.jsxs)(TabPage, { source: { ...list, reload: reloadAll }, description: t.description, toolbar, actions, children: [
    /* @__PURE__ */ (0, import_jsx_runtime36.jsx)(ErrorBanner, { error: action.error }),
    !list.error && /* @__PURE__ */ (0, import_jsx_runtime36.jsx)(ErrorBanner, { error: logged.error, title: t.logsFailed, onRetry: logged.reload }),
    data && !isInProject && /* @__PURE__ */ (0, import_jsx_runtime36.jsx)(Note, { children: t.noProject }),
    data && /* @__PURE__ */ (0, import_jsx_runtime36.jsx)(Folders, { list: data, choose }),
    data?.rules.length === 0 && /* @__PURE__ */ (0, import_jsx_runtime36.jsx)(EmptyState, { title: t.empty, children: isInProject && t.emptyHint }),
    data && data.rules.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime36.jsxs)(import_jsx_runtime36.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime36.jsx)(Summary, { totals: data.totals, count: rules.length, usage, isReading: logged.loading }),
      /* @__PURE__ */ (0, import_jsx_runtime36.jsxs)(Stack, { children: [
        isInProject && /* @__PURE__ */ (0, import_jsx_runtime36.jsxs)(import_jsx_runtime36.Fragment, { children: [
          /* @__PURE__ */ (0, import_jsx_runtime36.jsx)(Fold, { title: t.tryTitle, children: /* @__PURE__ */ (0, import_jsx_runtime36.jsx)(TryBox, { workspaceId, rules: data }) }),
          /* @__PURE__ */ (0, import_jsx_runtime36.jsx)(Fold, { title: t.backtestAll, children: /* @__PURE__ */ (0, import_jsx_runtime36.jsx)(Backtest, { workspaceId, startsAtOnce: true }, guardsKey(data.rules)) })
        ] }),
        /* @__PURE__ */ (0, import_jsx_runtime36.jsx)(BaseFolder.Provider, { value: data.root ?? void 0, children: /* @__PURE__ */ (0, import_jsx_runtime36.jsx)(Warnings, { warnings: [...data.warnings, ...usage?.warnings ?? []] }) }),
        /* @__PURE__ */ (0, import_jsx_runtime36.jsx)(
          RuleTable,
          {
            rules,
            totals: data.totals,
            usage,
            search,
            onSwitch: (ids, on) => choose({ action: "switchAll", ids, on }),
            details: (rule) => /* @__PURE__ */ (0, import_jsx_runtime36.jsx)(
              RuleDetails,
              {
                rule,
                workspaceId: isInProject ? workspaceId : void 0,
                onEdit: (path) => edit(path, rule),
                onDelete: (paths) => setTask({ kind: "delete", name: rule.name, paths })
              }
            )
          }
        )
      ] }, workspaceId)
    ] }),
    task?.kind === "edit" && /* @__PURE__ */ (0, import_jsx_runtime36.jsx)(RuleEditor, { workspaceId, isInProject, ...task, onClose: close }),
    task?.kind === "recipes" && /* @__PURE__ */ (0, import_jsx_runtime36.jsx)(RecipesDialog, { workspaceId, onClose: close }),
    task?.kind === "delete" && /* @__PURE__ */ (0, import_jsx_runtime36.jsxs)(
      DeleteDialog,
      {
        title: t.delete(task.name),
        onClose: close,
        onConfirm: () => call("rules/delete", { workspaceId, paths: task.paths }),
        children: [
          t.deleteBody(task.paths.length),
          task.paths.map((path) => /* @__PURE__ */ (0, import_jsx_runtime36.jsx)("div", { children: /* @__PURE__ */ (0, import_jsx_runtime36.jsx)(Code, { children: path }) }, path))
        ]
      }
    )
  ] });
}
function Folders({ list, choose }) {
  const t = useText(messages6);
  const { unloadedFolders, loadedFolders } = list;
  const buttons = (folders, on) => folders.map((folder) => /* @__PURE__ */ (0, import_jsx_runtime36.jsx)(Button, { size: "sm", onClick: () => choose({ action: "loadFolder", folder, on }), children: (on ? t.load : t.unload)(folder) }, folder));
  const hasUnused = list.rules.some(({ status }) => status === "unused");
  if (!hasUnused && !loadedFolders.length) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime36.jsx)(Banner, { tone: hasUnused ? "info" : "neutral", children: /* @__PURE__ */ (0, import_jsx_runtime36.jsxs)(Stack, { gap: 8, children: [
    hasUnused ? t.unusedHint : t.loadedHint,
    /* @__PURE__ */ (0, import_jsx_runtime36.jsxs)(Inline, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime36.jsx)(Button, { size: "sm", variant: hasUnused ? "primary" : "outline", onClick: () => choose({ action: "use" }), children: t.useProject }),
      buttons(unloadedFolders, true),
      buttons(loadedFolders, false)
    ] })
  ] }) });
}
function guardsKey(rules) {
  const files = rules.flatMap((rule) => rule.files);
  return JSON.stringify(
    files.flatMap(({ path, guards }) => guards.map((one) => [path, one.action, one.files, one.keys]))
  );
}
var import_react27, import_jsx_runtime36;
var init_RulesTab = __esm({
  "client/rules/RulesTab.tsx"() {
    "use strict";
    import_react27 = require("react");
    init_core();
    init_FileList();
    init_Warnings();
    init_changes();
    init_ui();
    init_ui();
    init_Backtest();
    init_messages4();
    init_RecipesDialog();
    init_RuleDetails();
    init_RuleEditor();
    init_RuleTable();
    init_Summary();
    init_TryBox();
    init_useRules();
    import_jsx_runtime36 = require("react/jsx-runtime");
  }
});

// client/rules/rules.css
var init_rules = __esm({
  "client/rules/rules.css"() {
  }
});

// client/rules/index.tsx
var rules_exports = {};
__export(rules_exports, {
  apply: () => apply7,
  inject: () => inject7
});
function apply7(ctx) {
  addPluginsTab(ctx, { id: "rules", order: 9, label: () => currentText(messages6).title }, RulesTab);
}
var inject7;
var init_rules2 = __esm({
  "client/rules/index.tsx"() {
    "use strict";
    init_core();
    init_api2();
    init_messages4();
    init_RulesTab();
    init_rules();
    inject7 = ["slots"];
  }
});

// client/envs/envs.css
var init_envs = __esm({
  "client/envs/envs.css"() {
  }
});

// client/envs/messages.ts
var messages8;
var init_messages6 = __esm({
  "client/envs/messages.ts"() {
    "use strict";
    init_core();
    messages8 = defineMessages(
      {
        button: "Env",
        title: "Session environments",
        slots: { python: "Python", r: "R", cli: "CLI tools" },
        none: "None",
        missing: "missing",
        gone: (path) => `Missing: ${path} is gone. Choose another.`,
        hidden: "hidden",
        hiddenIn: (folder) => `The sandbox hides ${folder}, so shell calls cannot use this one. Move it elsewhere, or choose another.`,
        scanning: "Looking for environments…",
        nothingFound: "No environment was found. Add the path of one below.",
        inherited: "Inherited from the session that this one came from.",
        isDefault: "This is the workspace’s default.",
        otherDefault: (names) => `Workspace default: ${names}`,
        saveDefault: "Save as workspace default",
        useDefault: "Use default",
        removeDefault: "Remove default",
        defaultFrom: (folder) => `It comes from ${folder}. Removing it here leaves it in place there.`,
        keptChats: (count2) => count2 === 1 ? "1 other chat keeps what it had." : `${count2} other chats keep what they had.`,
        path: "Path of an environment or interpreter",
        add: "Add",
        pinned: "Added paths",
        unpin: (path) => `Remove ${path} from the list`,
        refusals: {
          "not-found": "That path does not exist",
          "no-interpreter": "No Python or Rscript is there",
          "invalid-path": "That is not a usable path",
          "entry-not-found": "That environment is no longer there",
          incompatible: "That environment cannot fill this slot",
          "corrupt-state": "A file of saved choices is damaged",
          "session-not-found": "This session was not found"
        }
      },
      {
        button: "环境",
        title: "会话环境",
        slots: { python: "Python", r: "R", cli: "命令行工具" },
        none: "不指定",
        missing: "已丢失",
        gone: (path) => `已丢失：${path} 不存在，请重新选择。`,
        hidden: "被隐藏",
        hiddenIn: (folder) => `沙箱会隐藏 ${folder}，因此命令无法使用此环境。请把它移到别处，或重新选择。`,
        scanning: "正在查找环境…",
        nothingFound: "未找到环境，可在下方添加路径。",
        inherited: "继承自上级会话。",
        isDefault: "这是工作区的默认环境。",
        otherDefault: (names) => `工作区默认：${names}`,
        saveDefault: "设为工作区默认",
        useDefault: "使用默认",
        removeDefault: "移除默认",
        defaultFrom: (folder) => `它来自 ${folder}。在此移除不会影响那里的默认。`,
        keptChats: (count2) => `其他 ${count2} 个对话保持原有环境。`,
        path: "环境或解释器的路径",
        add: "添加",
        pinned: "已添加的路径",
        unpin: (path) => `从列表中移除 ${path}`,
        refusals: {
          "not-found": "该路径不存在",
          "no-interpreter": "该路径下没有 Python 或 Rscript",
          "invalid-path": "路径无效",
          "entry-not-found": "该环境已不存在",
          incompatible: "该环境不能用于此项",
          "corrupt-state": "保存选择的文件已损坏",
          "session-not-found": "未找到此会话"
        }
      }
    );
  }
});

// client/envs/api.ts
var SLOTS;
var init_api3 = __esm({
  "client/envs/api.ts"() {
    "use strict";
    SLOTS = ["python", "r", "cli"];
  }
});

// client/envs/SlotField.tsx
function withProblem(label, chosen, t) {
  if (chosen.missing) return `${label} (${t.missing})`;
  return chosen.hiddenIn ? `${label} (${t.hidden})` : label;
}
function titleOf({ address, name, label }) {
  return label === name ? address : `${address.split(":")[0]}:${label}`;
}
function SlotField({ slot, chosen, listed, onChoose }) {
  const t = useText(messages8);
  const options = /* @__PURE__ */ new Map([["", { value: "", label: t.none }]]);
  function offer({ id }, label, disabled = false) {
    if (!options.has(id)) options.set(id, { value: id, label, description: id, disabled });
  }
  function withVersion(title, environment) {
    const version = { python: environment.pythonVersion, r: environment.rVersion, cli: void 0 }[slot];
    return version && !title.includes(version) ? `${title} (${version})` : title;
  }
  if (chosen?.missing || chosen?.hiddenIn) offer(chosen, withProblem(chosen.label, chosen, t), chosen.missing);
  for (const environment of listed) {
    if (targetOf(environment, slot)) offer(environment, withVersion(titleOf(environment), environment));
  }
  if (chosen) offer(chosen, withVersion(chosen.label, chosen));
  const target = chosen && (targetOf(chosen, slot) ?? chosen.prefix);
  let error;
  if (target && chosen?.missing) error = t.gone(target);
  else if (chosen?.hiddenIn) error = t.hiddenIn(chosen.hiddenIn);
  return /* @__PURE__ */ (0, import_jsx_runtime37.jsx)(Field, { label: t.slots[slot], hint: target, error, children: /* @__PURE__ */ (0, import_jsx_runtime37.jsx)(Select, { label: t.slots[slot], value: chosen?.id ?? "", options: [...options.values()], onChange: onChoose }) });
}
var import_jsx_runtime37, targetOf;
var init_SlotField = __esm({
  "client/envs/SlotField.tsx"() {
    "use strict";
    init_core();
    init_ui();
    init_messages6();
    import_jsx_runtime37 = require("react/jsx-runtime");
    targetOf = (environment, slot) => ({ python: environment.python, r: environment.rscript, cli: environment.prefix })[slot];
  }
});

// client/envs/Panel.tsx
function Panel({ sessionId, status }) {
  const t = useText(messages8);
  const common = useText(messages2);
  const listing = useCall("envs/list", { sessionId });
  const action = useAction();
  const [path, setPath] = (0, import_react28.useState)("");
  async function change(work) {
    const succeeded = await action.run(work);
    status.reload();
    listing.reload();
    return succeeded;
  }
  const entries = listing.data?.entries ?? [];
  const pins = listing.data?.pins ?? [];
  const warnings = /* @__PURE__ */ new Set([...status.data?.warnings ?? [], ...listing.data?.warnings ?? []]);
  const error = action.error ?? status.error ?? listing.error;
  return /* @__PURE__ */ (0, import_jsx_runtime38.jsxs)(Stack, { className: "pfi-envs", "aria-busy": action.busy || listing.loading || status.loading, children: [
    /* @__PURE__ */ (0, import_jsx_runtime38.jsxs)(Inline, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime38.jsx)("strong", { className: "pfi-grow", children: t.title }),
      /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(
        IconButton,
        {
          icon: "refresh",
          label: common.refresh,
          onClick: () => void change(() => call("envs/list", { sessionId, refresh: true }))
        }
      )
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(ErrorBanner, { error, title: error instanceof CallError ? t.refusals[String(error.code)] : void 0 }),
    SLOTS.map((slot) => /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(
      SlotField,
      {
        slot,
        chosen: status.data?.selection[slot],
        listed: entries,
        onChoose: (address) => void change(() => call("envs/set", { sessionId, slot, address }))
      },
      slot
    )),
    !listing.data && listing.loading && /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(Note, { children: t.scanning }),
    listing.data && !entries.length && /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(Note, { children: t.nothingFound }),
    status.data && /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(Defaults, { sessionId, status: status.data, change }),
    /* @__PURE__ */ (0, import_jsx_runtime38.jsxs)(
      "form",
      {
        onSubmit: async (event) => {
          event.preventDefault();
          if (await change(() => call("envs/pin", { sessionId, path }))) setPath("");
        },
        children: [
          /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(TextField, { label: t.path, placeholder: t.path, value: path, onChange: setPath }),
          /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(Button, { type: "submit", disabled: !path.trim(), children: t.add })
        ]
      }
    ),
    pins.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime38.jsx)("ul", { "aria-label": t.pinned, children: pins.map((pin) => /* @__PURE__ */ (0, import_jsx_runtime38.jsxs)("li", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(Note, { children: pin }),
      /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(
        IconButton,
        {
          icon: "close",
          label: t.unpin(pin),
          onClick: () => void change(() => call("envs/unpin", { sessionId, path: pin }))
        }
      )
    ] }, pin)) }),
    [...warnings].map((warning) => /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(Banner, { tone: "warning", children: warning }, warning))
  ] });
}
function Defaults({ sessionId, status, change }) {
  const t = useText(messages8);
  const [keptChats, setKeptChats] = (0, import_react28.useState)(0);
  const { isDefault, source, defaultFolder } = status;
  const setDefault = async (save2) => setKeptChats((await call("envs/default", { sessionId, save: save2 })).keptSessions);
  const names = [...new Set(Object.values(status.workspaceDefault))].join(", ");
  const canSave = !isDefault && Object.keys(status.selection).length > 0;
  if (!names && !canSave && !keptChats) return null;
  const button = (label, work) => /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(Button, { size: "sm", onClick: () => change(work), children: label });
  return /* @__PURE__ */ (0, import_jsx_runtime38.jsxs)(Stack, { gap: 6, children: [
    source === "ancestor" && /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(Note, { children: t.inherited }),
    names && /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(Note, { children: isDefault ? t.isDefault : t.otherDefault(names) }),
    defaultFolder && /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(Note, { children: t.defaultFrom(defaultFolder) }),
    keptChats > 0 && /* @__PURE__ */ (0, import_jsx_runtime38.jsx)(Banner, { children: t.keptChats(keptChats) }),
    /* @__PURE__ */ (0, import_jsx_runtime38.jsxs)(Inline, { gap: 6, children: [
      canSave && button(t.saveDefault, () => setDefault(true)),
      names && !isDefault && source === "session" && button(t.useDefault, () => call("envs/clear", { sessionId })),
      names && button(t.removeDefault, () => setDefault(false))
    ] })
  ] });
}
var import_react28, import_jsx_runtime38;
var init_Panel = __esm({
  "client/envs/Panel.tsx"() {
    "use strict";
    import_react28 = require("react");
    init_core();
    init_ui();
    init_api3();
    init_messages6();
    init_SlotField();
    import_jsx_runtime38 = require("react/jsx-runtime");
  }
});

// client/envs/index.tsx
var envs_exports = {};
__export(envs_exports, {
  apply: () => apply8,
  inject: () => inject8
});
function Picker({ sessionId, useSession }) {
  const t = useText(messages8);
  const status = useCall("envs/get", { sessionId });
  const { reload } = status;
  const isRunning = useSession((session) => session.running);
  const commandCount = useStore(commandsRun);
  (0, import_react29.useEffect)(reload, [reload, isRunning, commandCount]);
  const isOff = status.error instanceof CallError && status.error.code === "unknown-method";
  if (isOff || !(status.data || status.error)) return null;
  const chosen = Object.values(status.data?.selection ?? {});
  const names = [...new Set(chosen.map((environment) => withProblem(environment.label, environment, t)))];
  const needsAttention = chosen.some(({ missing, hiddenIn }) => missing || hiddenIn) || Boolean(status.data?.warnings.length);
  return /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(
    Popover,
    {
      label: t.title,
      align: "end",
      trigger: ({ onClick, ...trigger }) => /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(
        Button,
        {
          variant: "ghost",
          size: "sm",
          icon: needsAttention ? "warning" : "terminal",
          className: "pfi-envs-button",
          "data-attention": needsAttention || void 0,
          title: t.title,
          onClick: () => {
            reload();
            onClick();
          },
          ...trigger,
          children: /* @__PURE__ */ (0, import_jsx_runtime39.jsx)("span", { children: names.length ? `${t.button}: ${names.join(", ")}` : t.button })
        }
      ),
      children: /* @__PURE__ */ (0, import_jsx_runtime39.jsx)(Panel, { sessionId, status }, sessionId)
    }
  );
}
function apply8(ctx) {
  ctx.on("command/executed", () => commandsRun.set(commandsRun.getSnapshot() + 1));
  for (const name of ["conversation.session.header.utilities", "conversation.hero.options"]) {
    const show = () => addToSlot(ctx, { name, id: "session-env", order: -20 }, Picker);
    ctx.effect(() => ctx.configForms.whileServed(["session-env"], show));
  }
}
var import_react29, import_jsx_runtime39, commandsRun, inject8;
var init_envs2 = __esm({
  "client/envs/index.tsx"() {
    "use strict";
    import_react29 = require("react");
    init_core();
    init_ui();
    init_envs();
    init_messages6();
    init_Panel();
    init_SlotField();
    import_jsx_runtime39 = require("react/jsx-runtime");
    commandsRun = new Store(0);
    inject8 = ["slots", "configForms"];
  }
});

// client/commands/messages.ts
var messages9;
var init_messages7 = __esm({
  "client/commands/messages.ts"() {
    "use strict";
    init_core();
    messages9 = defineMessages(
      {
        title: "Commands",
        description: "Prompts that you send by typing /name. A project’s command wins over a personal one of the same name.",
        filter: "Filter commands",
        create: "New command",
        scopes: { project: "Project", personal: "Personal", plugin: "Plugin" },
        none: "No commands here yet.",
        noMatch: "No command matches.",
        others: "From dsh and plugins",
        othersHint: "Read-only. A file cannot take one of these names.",
        marks: {
          off: "Off",
          overridden: "Overridden by the project",
          conflict: "Name taken",
          invalid: "Cannot be used",
          unused: "Not in use",
          untrusted: "Waits for trust"
        },
        overriddenByOther: "Overridden",
        unusedHint: "Say yes on the Project tab to use these commands.",
        looksLikeClaude: "This looks like a Claude Code command.",
        unread: "A file in a subfolder is a command only with Claude Code’s syntax.",
        useClaude: "Use Claude Code’s syntax",
        claudeHint: "$ARGUMENTS is all that you type after the name. !`command` runs in the sandbox and inserts its output, and @file adds a file.",
        badHeader: "The header cannot be read, so this is the whole file",
        wholeFile: "File",
        conflictHint: "dsh or another plugin has this name. Rename the command to use it.",
        partly: "Partly applied",
        enable: (name) => `Enable /${name}`,
        edit: (name) => `Edit /${name}`,
        delete: (name) => `Delete /${name}`,
        deleteBody: (file) => `This deletes ${file}. If it is a link, only the link is deleted.`,
        name: "Name",
        nameHint: "Lowercase letters, digits, - and _.",
        renameHint: "Another name renames the file.",
        saveIn: "Save in",
        summary: "Description",
        argumentHint: "Argument hint",
        template: "Template",
        templateExample: "Review the changes in $ARGUMENTS and list the problems.",
        templateHint: "$ARGUMENTS is all that you type after the name, $1 to $9 are its words, and \\$ is a dollar sign.",
        changed: "The file changed after you opened it, so nothing was saved. Your draft is above, and the file is below.",
        onDisk: "The file as it is now",
        overwrite: "Save over it",
        deleted: "The file was deleted or renamed after you opened it. Save again to create it from your draft."
      },
      {
        title: "命令",
        description: "输入 /名称 即可发送的提示词。同名时，项目命令优先于个人命令。",
        filter: "筛选命令",
        create: "新建命令",
        scopes: { project: "项目", personal: "个人", plugin: "插件" },
        none: "这里还没有命令。",
        noMatch: "没有匹配的命令。",
        others: "来自 dsh 和插件",
        othersHint: "只读。命令文件不能使用这些名称。",
        marks: {
          off: "已关闭",
          overridden: "被项目命令覆盖",
          conflict: "名称已被占用",
          invalid: "无法使用",
          unused: "未启用",
          untrusted: "等待信任"
        },
        overriddenByOther: "被覆盖",
        unusedHint: "在“项目”标签页中启用后即可使用这些命令。",
        looksLikeClaude: "这看起来是 Claude Code 的命令。",
        unread: "子文件夹中的文件只有使用 Claude Code 语法时才是命令。",
        useClaude: "使用 Claude Code 语法",
        claudeHint: "$ARGUMENTS 是名称之后输入的全部内容。!`命令` 会在沙箱中运行并插入其输出，@文件 会附上该文件。",
        badHeader: "无法读取文件头，因此这里显示整个文件",
        wholeFile: "文件",
        conflictHint: "dsh 或其他插件已有同名命令，改名后才能使用。",
        partly: "部分生效",
        enable: (name) => `启用 /${name}`,
        edit: (name) => `编辑 /${name}`,
        delete: (name) => `删除 /${name}`,
        deleteBody: (file) => `将删除 ${file}。如果它是链接，则只删除链接。`,
        name: "名称",
        nameHint: "可用小写字母、数字、- 和 _。",
        renameHint: "修改名称会重命名文件。",
        saveIn: "保存位置",
        summary: "描述",
        argumentHint: "参数提示",
        template: "模板",
        templateExample: "审查 $ARGUMENTS 的改动并列出问题。",
        templateHint: "$ARGUMENTS 是名称之后输入的全部内容，$1 到 $9 是其中的各个词，\\$ 表示美元符号。",
        changed: "文件在你打开之后被修改过，因此没有保存。上面是你的草稿，下面是文件现在的内容。",
        onDisk: "文件现在的内容",
        overwrite: "覆盖保存",
        deleted: "文件在你打开之后被删除或改名。再次保存会用你的草稿重新创建它。"
      }
    );
  }
});

// client/commands/CommandEditor.tsx
function CommandEditor({ workspaceId, scopes, opened, onClose }) {
  const t = useText(messages9);
  const workspace = useScope();
  const initial = opened?.draft ?? BLANK;
  const [draft, setDraft] = (0, import_react30.useState)(initial);
  const [scope, setScope] = (0, import_react30.useState)(scopes[0]);
  const [found, setFound] = (0, import_react30.useState)();
  const origin = found ? found.file?.origin : opened?.origin;
  const bind = (key) => ({
    value: draft[key],
    onChange: (value) => setDraft({ ...draft, [key]: value })
  });
  async function save2() {
    try {
      await call("commands/save", { workspaceId, scope, origin, draft });
      return true;
    } catch (error) {
      if (!origin || !hasCode(error, "conflict")) throw error;
      const file = await call("commands/open", { workspaceId, scope, file: origin.file }).catch((cause) => {
        if (!hasCode(cause, "missing")) throw cause;
        return void 0;
      });
      setFound({ file });
      return false;
    }
  }
  const theirs = found?.file?.draft;
  return /* @__PURE__ */ (0, import_jsx_runtime40.jsxs)(
    FormDialog,
    {
      width: 680,
      title: opened ? t.edit(initial.name) : t.create,
      dirty: JSON.stringify(draft) !== JSON.stringify(initial),
      canSubmit: Boolean(draft.name.trim() && draft.template.trim()),
      submitLabel: theirs && t.overwrite,
      onSubmit: save2,
      onClose,
      children: [
        /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(Field, { label: t.name, hint: opened ? t.renameHint : t.nameHint, children: /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(TextField, { label: t.name, mono: true, placeholder: "review", ...bind("name") }) }),
        scopes.length > 1 && /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(Field, { label: t.saveIn, children: /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(
          Segmented,
          {
            label: t.saveIn,
            value: scope,
            onChange: setScope,
            options: scopes.map((value) => ({ value, label: t.scopes[value] }))
          }
        ) }),
        draft.wholeFile ? /* @__PURE__ */ (0, import_jsx_runtime40.jsxs)(import_jsx_runtime40.Fragment, { children: [
          /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(Banner, { tone: "warning", title: t.badHeader, children: withPathsFrom(workspace?.path, opened?.problem ?? "") }),
          /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(Field, { label: t.wholeFile, children: /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(TextArea, { label: t.wholeFile, mono: true, rows: 14, ...bind("template") }) })
        ] }) : /* @__PURE__ */ (0, import_jsx_runtime40.jsxs)(import_jsx_runtime40.Fragment, { children: [
          /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(Field, { label: t.summary, children: /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(TextField, { label: t.summary, ...bind("description") }) }),
          /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(Field, { label: t.argumentHint, children: /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(TextField, { label: t.argumentHint, mono: true, placeholder: "<path>", ...bind("argumentHint") }) }),
          /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(Field, { label: t.template, hint: draft.claudeSyntax ? t.claudeHint : t.templateHint, children: /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(TextArea, { label: t.template, mono: true, rows: 10, placeholder: t.templateExample, ...bind("template") }) }),
          /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(
            Checkbox,
            {
              checked: Boolean(draft.claudeSyntax),
              onChange: (claudeSyntax) => setDraft({ ...draft, claudeSyntax }),
              children: t.useClaude
            }
          )
        ] }),
        found && /* @__PURE__ */ (0, import_jsx_runtime40.jsx)("div", { ref: reveal, children: /* @__PURE__ */ (0, import_jsx_runtime40.jsxs)(Stack, { gap: 8, children: [
          /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(Banner, { tone: "warning", children: theirs ? t.changed : t.deleted }),
          theirs && /* @__PURE__ */ (0, import_jsx_runtime40.jsx)(
            CodeBlock,
            {
              label: t.onDisk,
              maxHeight: 160,
              text: [theirs.description, theirs.argumentHint, theirs.template].filter(Boolean).join("\n\n")
            }
          )
        ] }) })
      ]
    }
  );
}
var import_react30, import_jsx_runtime40, BLANK, hasCode;
var init_CommandEditor = __esm({
  "client/commands/CommandEditor.tsx"() {
    "use strict";
    import_react30 = require("react");
    init_core();
    init_ui();
    init_ui();
    init_messages7();
    import_jsx_runtime40 = require("react/jsx-runtime");
    BLANK = { name: "", description: "", argumentHint: "", template: "" };
    hasCode = (error, code) => error instanceof CallError && error.code === code;
  }
});

// client/commands/CommandRow.tsx
function CommandRow2({ command, actions }) {
  const t = useText(messages9);
  const scope = useScope();
  const { name, status, problem, reason, warnings } = command;
  const needsReason = status === "untrusted" || !actions && status !== "unused" && status !== "conflict";
  const mark = status === "overridden" && !actions ? t.overriddenByOther : status !== "active" && t.marks[status];
  return /* @__PURE__ */ (0, import_jsx_runtime41.jsxs)(
    ListRow,
    {
      title: `/${name}`,
      muted: status !== "active",
      description: command.description,
      badges: /* @__PURE__ */ (0, import_jsx_runtime41.jsxs)(import_jsx_runtime41.Fragment, { children: [
        command.argumentHint && /* @__PURE__ */ (0, import_jsx_runtime41.jsx)(Note, { children: command.argumentHint }),
        status !== "active" && /* @__PURE__ */ (0, import_jsx_runtime41.jsx)(Badge, { tone: TONES3[status], children: mark }),
        warnings.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime41.jsx)(Badge, { tone: "warning", children: t.partly })
      ] }),
      actions: actions && /* @__PURE__ */ (0, import_jsx_runtime41.jsxs)(import_jsx_runtime41.Fragment, { children: [
        /* @__PURE__ */ (0, import_jsx_runtime41.jsx)(IconButton, { icon: "edit", label: t.edit(name), onClick: actions.onEdit }),
        /* @__PURE__ */ (0, import_jsx_runtime41.jsx)(IconButton, { icon: "trash", label: t.delete(name), danger: true, onClick: actions.onDelete }),
        /* @__PURE__ */ (0, import_jsx_runtime41.jsx)(
          Switch,
          {
            label: t.enable(name),
            checked: status !== "off",
            disabled: status === "invalid",
            onChange: actions.onSwitch
          }
        )
      ] }),
      children: [
        problem && /* @__PURE__ */ (0, import_jsx_runtime41.jsx)(Note, { tone: "danger", children: withPathsFrom(scope?.path, problem) }),
        status === "conflict" && /* @__PURE__ */ (0, import_jsx_runtime41.jsx)(Note, { tone: "warning", children: t.conflictHint }),
        needsReason && reason && /* @__PURE__ */ (0, import_jsx_runtime41.jsx)(Note, { children: reason }),
        warnings.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime41.jsx)(Note, { tone: "warning", children: warnings.join("; ") }),
        actions && command.looksLikeClaude && /* @__PURE__ */ (0, import_jsx_runtime41.jsx)(ClaudeOffer, { subject: `/${name}`, text: t.looksLikeClaude, onAccept: actions.onUseClaudeSyntax })
      ]
    }
  );
}
function ClaudeOffer({ subject, text, onAccept }) {
  const t = useText(messages9);
  return /* @__PURE__ */ (0, import_jsx_runtime41.jsxs)(Inline, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime41.jsx)(Note, { children: text }),
    /* @__PURE__ */ (0, import_jsx_runtime41.jsx)(Button, { size: "sm", "aria-label": `${t.useClaude}: ${subject}`, onClick: onAccept, children: t.useClaude })
  ] });
}
var import_jsx_runtime41, TONES3;
var init_CommandRow = __esm({
  "client/commands/CommandRow.tsx"() {
    "use strict";
    init_core();
    init_ui();
    init_messages7();
    import_jsx_runtime41 = require("react/jsx-runtime");
    TONES3 = {
      off: "neutral",
      overridden: "neutral",
      unused: "neutral",
      conflict: "warning",
      untrusted: "warning",
      invalid: "danger"
    };
  }
});

// client/commands/index.tsx
var commands_exports = {};
__export(commands_exports, {
  apply: () => apply9,
  inject: () => inject9
});
function CommandsTab() {
  const t = useText(messages9);
  const workspaceId = useScope()?.workspaceId;
  const list = useCall("commands/list", { workspaceId });
  const action = useAction();
  const [filter, setFilter] = (0, import_react31.useState)("");
  const [editing, setEditing] = (0, import_react31.useState)();
  const [deleting, setDeleting] = (0, import_react31.useState)();
  const folders = list.data?.folders ?? [];
  const matches = ({ name, description }) => `/${name} ${description}`.toLowerCase().includes(filter.trim().toLowerCase());
  const others = list.data?.others.filter(matches) ?? [];
  const change = ({ scope }, file, fields) => void action.run(() => call("commands/switch", { workspaceId, scope, file, ...fields }).finally(list.reload));
  function row(folder, command) {
    const { scope } = folder;
    const { file } = command;
    const edit = async () => setEditing({ scopes: [scope], opened: await call("commands/open", { workspaceId, scope, file }) });
    const actions = {
      onEdit: () => void action.run(edit),
      onDelete: () => setDeleting({ folder, command }),
      onSwitch: (enabled) => change(folder, file, { enabled }),
      onUseClaudeSyntax: () => change(folder, file, { claudeSyntax: true })
    };
    return /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(CommandRow2, { command, actions: folder.editable ? actions : void 0 }, file);
  }
  const unreadRow = (folder, file) => /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(ListRow, { title: file, muted: true, children: /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(ClaudeOffer, { subject: file, text: t.unread, onAccept: () => change(folder, file, { claudeSyntax: true }) }) }, file);
  return /* @__PURE__ */ (0, import_jsx_runtime42.jsxs)(
    TabPage,
    {
      source: list,
      description: t.description,
      toolbar: /* @__PURE__ */ (0, import_jsx_runtime42.jsxs)(import_jsx_runtime42.Fragment, { children: [
        /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(ScopePicker, {}),
        /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(
          TextField,
          {
            label: t.filter,
            placeholder: t.filter,
            style: { width: 200 },
            value: filter,
            onChange: setFilter
          }
        )
      ] }),
      actions: /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(
        Button,
        {
          variant: "primary",
          icon: "plus",
          disabled: !list.data,
          onClick: () => setEditing({ scopes: folders.filter(({ editable }) => editable).map(({ scope }) => scope) }),
          children: t.create
        }
      ),
      children: [
        /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(ErrorBanner, { error: action.error }),
        folders.map((folder) => {
          const shown = folder.commands.filter(matches);
          const unread = folder.editable ? folder.unread.filter((name) => matches({ name, description: "" })) : [];
          return /* @__PURE__ */ (0, import_jsx_runtime42.jsxs)(
            Section,
            {
              title: folder.editable ? t.scopes[folder.scope] : folderTitle(folder.path, folder.origin),
              aside: folder.editable ? folder.commands.length : /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(OriginBadge, { origin: folder.origin }),
              description: /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(Code, { children: folder.path }),
              children: [
                folder.commands.some(({ status }) => status === "unused") && /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(Note, { children: t.unusedHint }),
                folder.problems.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(Banner, { tone: "warning", children: folder.problems.join("\n") }),
                shown.length + unread.length > 0 ? /* @__PURE__ */ (0, import_jsx_runtime42.jsxs)(List, { children: [
                  shown.map((command) => row(folder, command)),
                  unread.map((file) => unreadRow(folder, file))
                ] }) : /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(Note, { children: folder.commands.length ? t.noMatch : t.none })
              ]
            },
            folder.path
          );
        }),
        others.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(Section, { title: t.others, aside: others.length, description: t.othersHint, children: /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(List, { children: others.map(({ name, description }) => /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(ListRow, { title: `/${name}`, description }, name)) }) }),
        editing && /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(
          CommandEditor,
          {
            workspaceId,
            ...editing,
            onClose: () => {
              setEditing(void 0);
              list.reload();
            }
          }
        ),
        deleting && /* @__PURE__ */ (0, import_jsx_runtime42.jsx)(
          DeleteDialog,
          {
            title: t.delete(deleting.command.name),
            onClose: () => setDeleting(void 0),
            onConfirm: () => call("commands/delete", { workspaceId, scope: deleting.folder.scope, file: deleting.command.file }).finally(
              list.reload
            ),
            children: t.deleteBody(deleting.command.file)
          }
        )
      ]
    }
  );
}
function apply9(ctx) {
  addPluginsTab(ctx, { id: "commands", order: 40, label: () => currentText(messages9).title }, CommandsTab);
}
var import_react31, import_jsx_runtime42, inject9;
var init_commands = __esm({
  "client/commands/index.tsx"() {
    "use strict";
    import_react31 = require("react");
    init_core();
    init_ui();
    init_ui();
    init_CommandEditor();
    init_CommandRow();
    init_messages7();
    import_jsx_runtime42 = require("react/jsx-runtime");
    inject9 = ["slots"];
  }
});

// client/hooks/messages.ts
var messages10;
var init_messages8 = __esm({
  "client/hooks/messages.ts"() {
    "use strict";
    init_core();
    messages10 = defineMessages(
      {
        title: "Hooks",
        description: "Commands that run at points of a conversation. Your own run in every project, with your permissions and outside dsh’s sandbox.",
        all: "Run hooks",
        allOff: "All hooks are switched off.",
        create: "New hook",
        none: "No hooks yet",
        noneHint: "Check a command before it runs, format a file after an edit, or add context to a prompt. Hooks from Claude Code can be pasted into this file:",
        events: {
          SessionStart: "When a session starts, resumes or is compacted. The output becomes context.",
          UserPromptSubmit: "Before your message reaches the model. Exit code 2 blocks it; the output becomes context.",
          PreToolUse: "Before a tool runs. Exit code 2 denies the call and tells the model why, from stderr.",
          PermissionRequest: "When dsh is about to ask for your approval. The hook can deny the call, or answer for you.",
          PostToolUse: "After a tool has succeeded. Exit code 2 gives stderr to the model as feedback.",
          PostToolUseFailure: "After a tool has failed. Exit code 2 gives stderr to the model as feedback.",
          Notification: "When dsh is waiting for you. It cannot affect the session.",
          SubagentStart: "When a subagent starts. additionalContext goes to that subagent.",
          SubagentStop: "When a subagent is about to finish. Exit code 2 makes it go on.",
          Stop: "When the model is about to finish. Exit code 2 makes it go on, up to 3 times a turn.",
          PreCompact: "When a compaction starts. It cannot prevent it.",
          PostCompact: "After a compaction, with its summary.",
          SessionEnd: "When a session closes. It cannot affect the session."
        },
        unsupported: "Not supported",
        broken: "Not run",
        partly: "Partly applied",
        leftSandbox: "Runs outside the sandbox",
        enable: (command) => `Enable ${command}`,
        edit: (command) => `Edit ${command}`,
        delete: (command) => `Delete ${command}`,
        editTitle: "Edit hook",
        deleteTitle: "Delete this hook?",
        event: "Event",
        matcher: "Matcher",
        matcherHints: {
          tool: "Tool names such as Bash or Edit|Write, or a regular expression. Empty matches every tool.",
          agentType: "An agent’s name, or a regular expression. Empty matches every subagent."
        },
        oneOfHint: (words) => `Any of ${words.join(", ")}, joined by |. Empty matches all.`,
        condition: "Only if",
        conditionHint: "Optional. A rule on the call’s arguments, such as Bash(git push *) or Edit(*.ts).",
        askOnFailure: "If this hook fails, ask me before the call runs",
        failureHint: "A crash, a timeout or a missing program is a failure. After a plain exit code 1 the call runs; only 2 denies it.",
        passesOnFailure: "Lets the call run if it fails",
        inBackground: "In the background",
        insideSandbox: "These run inside dsh’s sandbox, once you trust them on the Project tab.",
        outsideSandbox: "These run with your permissions, outside dsh’s sandbox.",
        programHint: (args) => `A program, started without a shell, with the arguments ${args}.`,
        command: "Command",
        commandHint: (shell) => `Runs in ${shell}, in the session’s folder, with the event as JSON on stdin.`,
        timeout: "Timeout in seconds",
        timeoutProblem: "Enter a number above 0.",
        changed: "This hook was changed or deleted in the file after you opened it, so nothing was saved. Your draft is kept.",
        saveAsNew: "Save as a new hook",
        test: "Test run",
        cancelTest: "Cancel the test",
        testIn: "Folder of the test",
        emptyFolder: "In an empty folder",
        testHint: "Really runs the command, once, if the test input fits the matcher. No conversation is affected.",
        input: "Test input",
        resetInput: "Back to the sample",
        wouldAsk: "In a conversation, you would be asked whether the call may run without this hook.",
        wouldRun: "In a conversation, the call would run, and you would get a notice. Exit code 2 denies a call.",
        rewritten: "The arguments that the call would run with",
        running: "Running",
        toModel: "What the model would read",
        recent: "Recent runs",
        recentHint: "The last 50 since dsh started.",
        noRuns: "Nothing has run yet.",
        testMark: "Test",
        output: "Output",
        wordingOf: (text) => text.en,
        exitCode: (code) => `exit code ${code}`,
        statuses: {
          passed: "Passed",
          blocked: "Blocked",
          asked: "Asked",
          stopped: "Stopped the turn",
          failed: "Failed",
          timedOut: "Timed out",
          cancelled: "Cancelled",
          notMatched: "Not matched"
        }
      },
      {
        title: "钩子",
        description: "在对话的特定时机运行的命令。你自己的钩子在每个项目中都会运行，使用你的权限，不受 dsh 沙箱限制。",
        all: "运行钩子",
        allOff: "所有钩子都已关闭。",
        create: "新建钩子",
        none: "还没有钩子",
        noneHint: "可以在命令执行前检查、在编辑后格式化文件，或为提示词补充上下文。Claude Code 的钩子可直接粘贴到这个文件：",
        events: {
          SessionStart: "会话开始、恢复或压缩之后。输出会成为上下文。",
          UserPromptSubmit: "消息发给模型之前。退出码 2 会拦截消息；输出会成为上下文。",
          PreToolUse: "工具运行之前。退出码 2 会拒绝调用，并把 stderr 作为原因告诉模型。",
          PermissionRequest: "dsh 即将请求你批准时。钩子可以拒绝调用，或代你回答。",
          PostToolUse: "工具成功之后。退出码 2 会把 stderr 作为反馈交给模型。",
          PostToolUseFailure: "工具失败之后。退出码 2 会把 stderr 作为反馈交给模型。",
          Notification: "dsh 在等待你时。不会影响会话。",
          SubagentStart: "子代理启动时。additionalContext 会交给该子代理。",
          SubagentStop: "子代理即将结束时。退出码 2 会让它继续。",
          Stop: "模型即将结束时。退出码 2 会让它继续，每轮最多 3 次。",
          PreCompact: "压缩开始时。无法阻止压缩。",
          PostCompact: "压缩之后，带有其摘要。",
          SessionEnd: "会话关闭时。不会影响会话。"
        },
        unsupported: "不支持",
        broken: "不会运行",
        partly: "部分生效",
        leftSandbox: "在沙箱之外运行",
        enable: (command) => `启用 ${command}`,
        edit: (command) => `编辑 ${command}`,
        delete: (command) => `删除 ${command}`,
        editTitle: "编辑钩子",
        deleteTitle: "删除这个钩子？",
        event: "事件",
        matcher: "匹配条件",
        matcherHints: {
          tool: "工具名（如 Bash 或 Edit|Write）或正则表达式。留空则匹配所有工具。",
          agentType: "代理的名称或正则表达式。留空则匹配所有子代理。"
        },
        oneOfHint: (words) => `${words.join("、")} 中的任意几个，用 | 连接。留空则全部匹配。`,
        condition: "仅当",
        conditionHint: "可选。针对调用参数的规则，例如 Bash(git push *) 或 Edit(*.ts)。",
        askOnFailure: "这个钩子失败时，先询问我再运行调用",
        failureHint: "崩溃、超时或找不到程序都算失败。单纯以退出码 1 结束时调用仍会运行；只有 2 才会拒绝。",
        passesOnFailure: "失败时放行调用",
        inBackground: "在后台运行",
        insideSandbox: "在“项目”页信任之后，它们会在 dsh 沙箱内运行。",
        outsideSandbox: "它们使用你的权限，不受 dsh 沙箱限制。",
        programHint: (args) => `不经 shell 直接启动的程序，参数为 ${args}。`,
        command: "命令",
        commandHint: (shell) => `由 ${shell} 在会话目录中运行，事件以 JSON 形式从 stdin 传入。`,
        timeout: "超时（秒）",
        timeoutProblem: "请输入大于 0 的数字。",
        changed: "这个钩子在你打开之后已在文件中被修改或删除，因此没有保存。你的草稿仍然保留。",
        saveAsNew: "另存为新钩子",
        test: "试运行",
        cancelTest: "取消试运行",
        testIn: "试运行的目录",
        emptyFolder: "在空目录中",
        testHint: "如果测试输入符合匹配条件，就真正运行一次命令。不影响任何对话。",
        input: "测试输入",
        resetInput: "恢复为示例",
        wouldAsk: "在对话中，会询问你是否在没有这个钩子的情况下运行调用。",
        wouldRun: "在对话中，调用仍会运行，你会收到一条通知。退出码 2 才会拒绝调用。",
        rewritten: "调用实际会使用的参数",
        running: "运行中",
        toModel: "模型会读到的内容",
        recent: "最近运行",
        recentHint: "dsh 启动以来的最近 50 次。",
        noRuns: "还没有运行记录。",
        testMark: "试运行",
        output: "输出",
        wordingOf: (text) => text.zh,
        exitCode: (code) => `退出码 ${code}`,
        statuses: {
          passed: "通过",
          blocked: "已拦截",
          asked: "已询问",
          stopped: "已结束本轮",
          failed: "失败",
          timedOut: "超时",
          cancelled: "已取消",
          notMatched: "未匹配"
        }
      }
    );
  }
});

// client/hooks/HookRow.tsx
function brief(command) {
  const start = [...command.split("\n", 1)[0]].slice(0, 160).join("");
  return start === command ? command : `${start}…`;
}
function HookRow({ hook, showsEvent, muted, hasLeftSandbox, obstacle, actions }) {
  const t = useText(messages10);
  const facts = [
    showsEvent && hook.eventKey,
    hook.matcher && `${t.matcher}: ${hook.matcher}`,
    hook.condition && `${t.condition}: ${hook.condition}`,
    hook.timeout && `${t.timeout}: ${hook.timeout}`,
    hook.isAsync && t.inBackground,
    hook.onFailure === "allow" && t.passesOnFailure,
    hasLeftSandbox && t.leftSandbox
  ];
  return /* @__PURE__ */ (0, import_jsx_runtime43.jsxs)(
    ListRow,
    {
      title: /* @__PURE__ */ (0, import_jsx_runtime43.jsx)(Code, { children: brief(hook.title) }),
      muted: muted || Boolean(obstacle),
      description: facts.filter(Boolean).join(" · "),
      badges: obstacle ? /* @__PURE__ */ (0, import_jsx_runtime43.jsx)(Badge, { tone: obstacle.tone, children: obstacle.label }) : hook.warnings.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime43.jsx)(Badge, { tone: "warning", children: t.partly }),
      actions,
      children: [
        obstacle && /* @__PURE__ */ (0, import_jsx_runtime43.jsx)(Note, { tone: obstacle.tone, children: obstacle.reason }),
        hook.warnings.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime43.jsx)(Note, { tone: "warning", children: hook.warnings.join("; ") })
      ]
    }
  );
}
var import_jsx_runtime43;
var init_HookRow = __esm({
  "client/hooks/HookRow.tsx"() {
    "use strict";
    init_core();
    init_ui();
    init_messages8();
    import_jsx_runtime43 = require("react/jsx-runtime");
  }
});

// client/hooks/Runs.tsx
function RunStatus({ run }) {
  const t = useText(messages10);
  const code = run.exitCode == null ? "" : `${t.exitCode(run.exitCode)} · `;
  return /* @__PURE__ */ (0, import_jsx_runtime44.jsxs)(import_jsx_runtime44.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(Badge, { tone: TONES4[run.status], children: t.statuses[run.status] }),
    run.status !== "notMatched" && /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(Note, { children: `${code}${formatCount(run.durationMs)} ms` })
  ] });
}
function Excerpt({ label, text, showsEnd }) {
  if (!text) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(Field, { label, children: /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(CodeBlock, { label, text, maxHeight: 160, showsEnd }) });
}
function RunOutput({ run }) {
  const t = useText(messages10);
  return /* @__PURE__ */ (0, import_jsx_runtime44.jsxs)(import_jsx_runtime44.Fragment, { children: [
    run.problems.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(Note, { tone: "warning", children: run.problemTexts.map(t.wordingOf).join("; ") }),
    /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(Excerpt, { label: "stdout", text: run.stdout, showsEnd: true }),
    /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(Excerpt, { label: "stderr", text: run.stderr, showsEnd: true })
  ] });
}
function RecentRuns() {
  const t = useText(messages10);
  const language2 = useLanguage();
  const source = useCall("hooks/recent", {});
  usePolling(source, REFRESH_MS2);
  const { data } = source;
  if (!data) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(
    Section,
    {
      title: t.recent,
      aside: data.runs.length,
      description: data.runs.length || data.running.length ? t.recentHint : t.noRuns,
      children: /* @__PURE__ */ (0, import_jsx_runtime44.jsxs)(List, { children: [
        data.running.map((hook) => /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(
          ListRow,
          {
            title: hook.event,
            badges: /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(Badge, { tone: "info", children: t.running }),
            description: /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(Code, { children: brief(hook.command) }),
            actions: /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(Note, { children: new Date(hook.startedAt).toLocaleTimeString(language2) })
          },
          hook.id
        )),
        data.runs.map((run) => /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(
          ListRow,
          {
            title: [run.event, run.subject].filter(Boolean).join(" · "),
            badges: /* @__PURE__ */ (0, import_jsx_runtime44.jsxs)(import_jsx_runtime44.Fragment, { children: [
              run.isTest && /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(Badge, { children: t.testMark }),
              /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(RunStatus, { run })
            ] }),
            description: /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(Code, { children: brief(run.command) }),
            actions: /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(Note, { children: new Date(run.startedAt).toLocaleTimeString(language2) }),
            children: (run.stdout || run.stderr || run.problems.length > 0) && /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(Fold, { title: t.output, children: /* @__PURE__ */ (0, import_jsx_runtime44.jsx)(RunOutput, { run }) })
          },
          run.id
        ))
      ] })
    }
  );
}
var import_jsx_runtime44, REFRESH_MS2, TONES4;
var init_Runs = __esm({
  "client/hooks/Runs.tsx"() {
    "use strict";
    init_core();
    init_language();
    init_ui();
    init_HookRow();
    init_messages8();
    import_jsx_runtime44 = require("react/jsx-runtime");
    REFRESH_MS2 = 1e3;
    TONES4 = {
      passed: "success",
      blocked: "warning",
      asked: "info",
      stopped: "warning",
      failed: "danger",
      timedOut: "danger",
      cancelled: "neutral",
      notMatched: "neutral"
    };
  }
});

// client/hooks/TestRun.tsx
function TestRun({ request, canRun, sample, onWorkspaceChange }) {
  const t = useText(messages10);
  const [input, setInput] = (0, import_react32.useState)();
  const [running, setRunning] = (0, import_react32.useState)();
  const [outcome, setOutcome] = (0, import_react32.useState)();
  const folders = [{ value: "", label: t.emptyFolder }, ...workspaceOptions(useWorkspaces())];
  (0, import_react32.useEffect)(() => () => running?.abort(), [running]);
  async function start() {
    const abort = new AbortController();
    setRunning(abort);
    setOutcome(void 0);
    try {
      setOutcome({ result: await call("hooks/test", { ...request, input }, abort.signal) });
    } catch (error2) {
      setOutcome(abort.signal.aborted ? { isCancelled: true } : { error: asError(error2) });
    }
    setRunning(void 0);
  }
  const { result, error, isCancelled } = outcome ?? {};
  const objection = result?.run.event === "PreToolUse" ? result.verdict.objection : void 0;
  const toModel = [objection?.kind === "deny" && objection.reason, result?.verdict.context].filter(Boolean).join("\n");
  const rewritten = result?.verdict.rewrite?.arguments;
  const hasFailed = result?.run.event === "PreToolUse" && ["failed", "timedOut"].includes(result.run.status);
  const wouldAsk = Boolean(result?.verdict.failedChecks.length);
  return /* @__PURE__ */ (0, import_jsx_runtime45.jsxs)(Stack, { gap: 8, role: "group", "aria-label": t.test, children: [
    /* @__PURE__ */ (0, import_jsx_runtime45.jsx)(Fold, { title: t.input, children: /* @__PURE__ */ (0, import_jsx_runtime45.jsxs)(Stack, { gap: 8, children: [
      /* @__PURE__ */ (0, import_jsx_runtime45.jsx)(TextArea, { label: t.input, mono: true, rows: 10, value: input ?? sample, onChange: setInput }),
      input !== void 0 && /* @__PURE__ */ (0, import_jsx_runtime45.jsx)(Inline, { children: /* @__PURE__ */ (0, import_jsx_runtime45.jsx)(Button, { size: "sm", onClick: () => setInput(void 0), children: t.resetInput }) })
    ] }) }),
    /* @__PURE__ */ (0, import_jsx_runtime45.jsxs)(Inline, { children: [
      running ? /* @__PURE__ */ (0, import_jsx_runtime45.jsx)(Button, { size: "sm", icon: "stop", onClick: () => running.abort(), children: t.cancelTest }) : /* @__PURE__ */ (0, import_jsx_runtime45.jsx)(Button, { size: "sm", icon: "play", disabled: !canRun, onClick: () => void start(), children: t.test }),
      /* @__PURE__ */ (0, import_jsx_runtime45.jsx)(
        Select,
        {
          label: t.testIn,
          size: "sm",
          value: request.workspaceId ?? "",
          options: folders,
          onChange: onWorkspaceChange
        }
      ),
      result && /* @__PURE__ */ (0, import_jsx_runtime45.jsx)(RunStatus, { run: result.run }),
      isCancelled && /* @__PURE__ */ (0, import_jsx_runtime45.jsx)(Note, { children: t.statuses.cancelled })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime45.jsx)(Note, { children: t.testHint }),
    outcome && /* @__PURE__ */ (0, import_jsx_runtime45.jsxs)("div", { ref: reveal, children: [
      /* @__PURE__ */ (0, import_jsx_runtime45.jsx)(ErrorBanner, { error }),
      result && /* @__PURE__ */ (0, import_jsx_runtime45.jsxs)(Stack, { gap: 8, children: [
        /* @__PURE__ */ (0, import_jsx_runtime45.jsx)(RunOutput, { run: result.run }),
        (wouldAsk || hasFailed) && /* @__PURE__ */ (0, import_jsx_runtime45.jsx)(Note, { tone: "warning", children: wouldAsk ? t.wouldAsk : t.wouldRun }),
        /* @__PURE__ */ (0, import_jsx_runtime45.jsx)(Excerpt, { label: t.rewritten, text: rewritten ? JSON.stringify(rewritten, null, 2) : void 0 }),
        /* @__PURE__ */ (0, import_jsx_runtime45.jsx)(Excerpt, { label: t.toModel, text: toModel })
      ] })
    ] })
  ] });
}
var import_react32, import_jsx_runtime45;
var init_TestRun = __esm({
  "client/hooks/TestRun.tsx"() {
    "use strict";
    import_react32 = require("react");
    init_core();
    init_ui();
    init_messages8();
    init_Runs();
    import_jsx_runtime45 = require("react/jsx-runtime");
  }
});

// client/hooks/HookEditor.tsx
function HookEditor({ hook, shell, onClose }) {
  const t = useText(messages10);
  const initial = {
    event: hook?.event ?? "PreToolUse",
    matcher: hook?.matcher ?? "",
    condition: hook?.condition ?? "",
    command: hook?.command ?? "",
    timeout: String(hook?.timeout ?? ""),
    onFailure: hook?.onFailure ?? "ask"
  };
  const [form, setForm] = (0, import_react33.useState)(initial);
  const [testWorkspaceId, setTestWorkspaceId] = (0, import_react33.useState)("");
  const [isOutdated, setOutdated] = (0, import_react33.useState)(false);
  const bind = (key) => ({
    value: form[key],
    onChange: (value) => setForm({ ...form, [key]: value })
  });
  const timeout = form.timeout.trim() ? Number(form.timeout) : void 0;
  const hasBadTimeout = timeout !== void 0 && !(timeout > 0 && Number.isFinite(timeout));
  const draft = { ...form, timeout: hasBadTimeout ? void 0 : timeout, original: hook?.keys };
  const isComplete = Boolean(form.command.trim()) && !hasBadTimeout;
  const request = { hook: draft, workspaceId: testWorkspaceId };
  const preview = useCall("hooks/preview", request, { keepPrevious: true, delayMs: PREVIEW_DELAY_MS }).data;
  const subject = preview?.subject ?? "tool";
  async function save2() {
    try {
      await call("hooks/save", { id: isOutdated ? void 0 : hook?.id, hook: draft });
      return true;
    } catch (error) {
      if (!(error instanceof CallError && error.code === "conflict")) throw error;
      setOutdated(true);
      return false;
    }
  }
  return /* @__PURE__ */ (0, import_jsx_runtime46.jsxs)(
    FormDialog,
    {
      width: 680,
      title: hook ? t.editTitle : t.create,
      dirty: JSON.stringify(form) !== JSON.stringify(initial),
      canSubmit: isComplete,
      submitLabel: isOutdated ? t.saveAsNew : void 0,
      onSubmit: save2,
      onClose,
      children: [
        /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(Field, { label: t.event, hint: t.events[form.event], children: /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(
          Select,
          {
            label: t.event,
            options: Object.keys(t.events).map((value) => ({ value, label: value })),
            ...bind("event")
          }
        ) }),
        subject !== "nothing" && /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(
          Field,
          {
            label: t.matcher,
            hint: typeof subject === "string" ? t.matcherHints[subject] : t.oneOfHint(subject.oneOf),
            children: /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(TextField, { label: t.matcher, mono: true, ...bind("matcher") })
          }
        ),
        (subject === "tool" || form.condition) && /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(Field, { label: t.condition, hint: t.conditionHint, children: /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(TextField, { label: t.condition, mono: true, ...bind("condition") }) }),
        /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(Field, { label: t.command, hint: hook?.args ? t.programHint(JSON.stringify(hook.args)) : t.commandHint(shell), children: /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(TextArea, { label: t.command, mono: true, rows: 4, placeholder: "~/.dsh/hooks/check.sh", ...bind("command") }) }),
        preview && preview.warnings.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(Banner, { tone: "warning", children: preview.warnings.join("\n") }),
        /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(Field, { label: t.timeout, error: hasBadTimeout ? t.timeoutProblem : void 0, children: /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(
          TextField,
          {
            label: t.timeout,
            inputMode: "decimal",
            placeholder: String(preview?.defaultTimeout ?? ""),
            invalid: hasBadTimeout,
            style: { width: 120 },
            ...bind("timeout")
          }
        ) }),
        form.event === "PreToolUse" && /* @__PURE__ */ (0, import_jsx_runtime46.jsxs)(Stack, { gap: 4, children: [
          /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(
            Checkbox,
            {
              checked: form.onFailure === "ask",
              onChange: (asks) => setForm({ ...form, onFailure: asks ? "ask" : "allow" }),
              children: t.askOnFailure
            }
          ),
          /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(Note, { children: t.failureHint })
        ] }),
        /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(
          TestRun,
          {
            request,
            canRun: isComplete,
            sample: preview?.input ?? "",
            onWorkspaceChange: setTestWorkspaceId
          },
          form.event
        ),
        isOutdated && /* @__PURE__ */ (0, import_jsx_runtime46.jsx)(Banner, { tone: "warning", scrollTo: true, children: t.changed })
      ]
    }
  );
}
var import_react33, import_jsx_runtime46, PREVIEW_DELAY_MS;
var init_HookEditor = __esm({
  "client/hooks/HookEditor.tsx"() {
    "use strict";
    import_react33 = require("react");
    init_core();
    init_ui();
    init_messages8();
    init_TestRun();
    import_jsx_runtime46 = require("react/jsx-runtime");
    PREVIEW_DELAY_MS = 150;
  }
});

// client/hooks/OtherFile.tsx
function OtherFile({ file }) {
  const t = useText(messages10);
  return /* @__PURE__ */ (0, import_jsx_runtime47.jsxs)(
    Section,
    {
      title: file.path.split(/[\\/]/).slice(-2).join("/"),
      aside: /* @__PURE__ */ (0, import_jsx_runtime47.jsx)(OriginBadge, { origin: file.origin }),
      description: /* @__PURE__ */ (0, import_jsx_runtime47.jsxs)(import_jsx_runtime47.Fragment, { children: [
        file.hooks.length > 0 && (file.isSandboxed ? t.insideSandbox : t.outsideSandbox),
        " ",
        /* @__PURE__ */ (0, import_jsx_runtime47.jsx)(Code, { children: file.path })
      ] }),
      children: [
        file.problem && /* @__PURE__ */ (0, import_jsx_runtime47.jsx)(Banner, { tone: "warning", children: file.problem }),
        file.hooks.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime47.jsx)(List, { children: file.hooks.map(({ hook, status, reason, hasLeftSandbox }) => /* @__PURE__ */ (0, import_jsx_runtime47.jsx)(
          HookRow,
          {
            hook,
            showsEvent: true,
            muted: false,
            hasLeftSandbox,
            obstacle: reason ? { label: t.broken, reason, tone: TONES5[status] } : void 0
          },
          hook.id
        )) })
      ]
    }
  );
}
var import_jsx_runtime47, TONES5;
var init_OtherFile = __esm({
  "client/hooks/OtherFile.tsx"() {
    "use strict";
    init_core();
    init_ui();
    init_HookRow();
    init_messages8();
    import_jsx_runtime47 = require("react/jsx-runtime");
    TONES5 = {
      active: "success",
      unused: "neutral",
      untrusted: "warning",
      excluded: "neutral",
      unsupported: "warning",
      broken: "danger"
    };
  }
});

// client/hooks/HooksTab.tsx
function HooksTab() {
  const t = useText(messages10);
  const list = useCall("hooks/list", { workspaceId: useScope()?.workspaceId });
  const action = useAction();
  const [editing, setEditing] = (0, import_react34.useState)();
  const [deleting, setDeleting] = (0, import_react34.useState)();
  const file = list.data;
  const hooks = file?.hooks ?? [];
  const keyOf = (hook) => hook.event ?? hook.eventKey;
  const flip = (enabled, id) => void action.run(() => call("hooks/switch", { id, enabled }).finally(list.reload));
  function row(hook, shell) {
    const label = brief(hook.title);
    return /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(
      HookRow,
      {
        hook,
        muted: Boolean(file?.allDisabled) || !hook.enabled,
        obstacle: hook.problem ? { label: t.broken, reason: hook.problem, tone: "danger" } : void 0,
        actions: /* @__PURE__ */ (0, import_jsx_runtime48.jsxs)(import_jsx_runtime48.Fragment, { children: [
          hook.event && hook.command != null && /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(IconButton, { icon: "edit", label: t.edit(label), onClick: () => setEditing({ hook, shell }) }),
          /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(IconButton, { icon: "trash", label: t.delete(label), danger: true, onClick: () => setDeleting(hook) }),
          /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(Switch, { label: t.enable(label), checked: hook.enabled, onChange: (enabled) => flip(enabled, hook.id) })
        ] })
      },
      hook.id
    );
  }
  function section(key) {
    const own = hooks.filter((hook) => keyOf(hook) === key);
    if (!file || !own.length) return null;
    const { event } = own[0];
    return /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(
      Section,
      {
        title: key,
        aside: event ? own.length : /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(Badge, { tone: "warning", children: t.unsupported }),
        description: event && t.events[event],
        children: /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(List, { children: own.map((hook) => row(hook, file.shell)) })
      },
      key
    );
  }
  return /* @__PURE__ */ (0, import_jsx_runtime48.jsxs)(
    TabPage,
    {
      source: list,
      description: /* @__PURE__ */ (0, import_jsx_runtime48.jsxs)(import_jsx_runtime48.Fragment, { children: [
        t.description,
        " ",
        file && hooks.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(Code, { children: file.path })
      ] }),
      toolbar: /* @__PURE__ */ (0, import_jsx_runtime48.jsxs)(import_jsx_runtime48.Fragment, { children: [
        /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(ScopePicker, {}),
        file && /* @__PURE__ */ (0, import_jsx_runtime48.jsxs)(Inline, { children: [
          /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(Switch, { label: t.all, checked: !file.allDisabled, onChange: flip }),
          t.all
        ] })
      ] }),
      actions: /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(
        Button,
        {
          variant: "primary",
          icon: "plus",
          disabled: !file,
          onClick: () => file && setEditing({ shell: file.shell }),
          children: t.create
        }
      ),
      children: [
        /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(ErrorBanner, { error: action.error }),
        file?.allDisabled && /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(Banner, { tone: "neutral", children: t.allOff }),
        file && file.problems.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(Banner, { tone: "danger", children: file.problems.join("\n") }),
        file && file.warnings.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(Banner, { tone: "warning", children: file.warnings.join("\n") }),
        file && !hooks.length && /* @__PURE__ */ (0, import_jsx_runtime48.jsxs)(EmptyState, { title: t.none, children: [
          t.noneHint,
          " ",
          /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(Code, { children: file.path })
        ] }),
        [.../* @__PURE__ */ new Set([...Object.keys(t.events), ...hooks.map(keyOf)])].map(section),
        file?.otherFiles.map((other) => /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(OtherFile, { file: other }, other.path)),
        /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(RecentRuns, {}),
        editing && /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(
          HookEditor,
          {
            ...editing,
            onClose: () => {
              setEditing(void 0);
              list.reload();
            }
          }
        ),
        deleting && /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(
          DeleteDialog,
          {
            title: t.deleteTitle,
            onClose: () => setDeleting(void 0),
            onConfirm: () => call("hooks/delete", { id: deleting.id }).finally(list.reload),
            children: /* @__PURE__ */ (0, import_jsx_runtime48.jsx)(Code, { children: brief(deleting.title) })
          }
        )
      ]
    }
  );
}
var import_react34, import_jsx_runtime48;
var init_HooksTab = __esm({
  "client/hooks/HooksTab.tsx"() {
    "use strict";
    import_react34 = require("react");
    init_core();
    init_ui();
    init_ui();
    init_HookEditor();
    init_HookRow();
    init_messages8();
    init_OtherFile();
    init_Runs();
    import_jsx_runtime48 = require("react/jsx-runtime");
  }
});

// client/hooks/index.tsx
var hooks_exports = {};
__export(hooks_exports, {
  apply: () => apply10,
  inject: () => inject10
});
function apply10(ctx) {
  addPluginsTab(ctx, { id: "hooks", order: 50, label: () => currentText(messages10).title }, HooksTab);
}
var inject10;
var init_hooks = __esm({
  "client/hooks/index.tsx"() {
    "use strict";
    init_core();
    init_HooksTab();
    init_messages8();
    inject10 = ["slots"];
  }
});

// schemas/config.schema.json
var config_schema_default;
var init_config_schema = __esm({
  "schemas/config.schema.json"() {
    config_schema_default = {
      $schema: "http://json-schema.org/draft-07/schema#",
      type: "object",
      properties: {
        entries: {
          type: "array",
          items: {
            type: "object",
            properties: {
              path: {
                type: [
                  "string",
                  "null"
                ],
                description: "A file, folder or glob. `file#Heading` is that section alone.",
                default: null
              },
              mode: {
                anyOf: [
                  {
                    type: "string",
                    enum: [
                      "system",
                      "everyRound",
                      "agents",
                      "whenNeeded"
                    ]
                  },
                  {
                    type: "null"
                  }
                ],
                default: null
              },
              workspaceId: {
                type: [
                  "string",
                  "null"
                ],
                description: "Only in this workspace.",
                default: null
              },
              enabled: {
                type: "boolean",
                default: true
              },
              audience: {
                type: "string",
                enum: [
                  "all",
                  "main",
                  "subagents"
                ],
                default: "all"
              },
              imports: {
                type: "boolean",
                description: "Follow `@path` imports.",
                default: false
              },
              when: {
                type: "object",
                properties: {
                  files: {
                    type: "array",
                    items: {
                      type: "string"
                    },
                    default: []
                  },
                  keywords: {
                    type: "array",
                    items: {
                      type: "string"
                    },
                    default: []
                  },
                  contains: {
                    anyOf: [
                      {
                        type: "array",
                        items: {
                          type: "string"
                        }
                      },
                      {
                        type: "string"
                      }
                    ],
                    description: "Regular expressions on a file that the agent reads, or on text that it writes. With `files`, both must match.",
                    default: []
                  },
                  commands: {
                    anyOf: [
                      {
                        type: "array",
                        items: {
                          type: "string"
                        }
                      },
                      {
                        type: "string"
                      }
                    ],
                    description: "Regular expressions on each simple command of a shell call.",
                    default: []
                  },
                  branches: {
                    anyOf: [
                      {
                        type: "array",
                        items: {
                          type: "string"
                        }
                      },
                      {
                        type: "string"
                      }
                    ],
                    description: "Globs on the current git branch.",
                    default: []
                  },
                  models: {
                    type: "array",
                    items: {
                      type: "string"
                    },
                    default: []
                  },
                  presets: {
                    type: "array",
                    items: {
                      type: "string"
                    },
                    default: []
                  },
                  under: {
                    type: "array",
                    items: {
                      type: "string",
                      pattern: `^\\s*["'“‘]?\\s*($|~|[/\\\\]|[A-Za-z]:)`
                    },
                    description: "The session started under one of these folders.",
                    default: []
                  }
                },
                description: "Any trigger (`files`, `keywords`, `contains`, `commands`) fires; every filter must pass. An empty list is no condition."
              },
              resendAfterTurns: {
                type: [
                  "integer",
                  "null"
                ],
                format: "uint32",
                minimum: 1,
                description: "Send a `whenNeeded` file again after this many turns.",
                maximum: 4294967295,
                default: null
              }
            },
            description: "Without a path or a mode it is a draft, and is passed over."
          },
          maxItems: 1e3,
          default: []
        },
        reminder: {
          type: "string",
          enum: [
            "off",
            "turn",
            "step"
          ],
          description: "How often one line points the model to the system block.",
          default: "turn"
        },
        everyRoundInMinimal: {
          type: "boolean",
          description: "Whether files are still appended when a persona owns the prompt.",
          default: false
        },
        maxFileBytes: {
          type: "integer",
          format: "uint64",
          minimum: 1,
          maximum: 4194304,
          default: 65536
        },
        maxTotalBytes: {
          type: "integer",
          format: "uint64",
          minimum: 1,
          description: "For each mode's block; earlier entries win.",
          maximum: 4194304,
          default: 1048576
        },
        allowedRoots: {
          type: "array",
          items: {
            type: "string",
            pattern: `^\\s*["'“‘]?\\s*($|~|[/\\\\]|[A-Za-z]:)`
          },
          description: "Folders that a project's links and imports may also reach.",
          default: []
        },
        projectRules: {
          type: "boolean",
          description: "Load every known rule folder of the project, with no entry.",
          default: false
        },
        holdWrites: {
          type: "boolean",
          description: "Hold a write until the model has the rules for that file.",
          default: true
        },
        exclude: {
          type: "array",
          items: {
            type: "string"
          },
          description: "Globs, from the project's root, of files that are never sent.",
          default: []
        },
        warnTokens: {
          type: "integer",
          format: "uint64",
          minimum: 0,
          description: "Tell the user, once a session, when the added text passes this many tokens. 0 is never.",
          default: 2e4
        }
      }
    };
  }
});

// client/inject/config.ts
function isEmpty(value) {
  return value === void 0 || value === null || value === "" || typeof value === "object" && !Object.keys(value).length;
}
function without(fields, drop) {
  const kept = Object.entries(fields).filter(([key, value]) => !drop(value, key));
  return Object.fromEntries(kept);
}
function tidy(entry) {
  const when = without(entry.when ?? {}, isEmpty);
  return without({ ...entry, when }, (value, key) => isEmpty(value) || value === ENTRY_DEFAULTS[key]);
}
function isSame(a, b) {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return false;
  const fields = Object.entries(a);
  return fields.length === Object.keys(b).length && fields.every(([key, value]) => isSame(value, Reflect.get(b, key)));
}
function scopeOf(entry) {
  return entry.mode === "agents" ? void 0 : entry.workspaceId ?? void 0;
}
var ROW_ID, SETTINGS, ENTRY_FIELDS, ROOTED, MODES, ENTRY_DEFAULTS;
var init_config = __esm({
  "client/inject/config.ts"() {
    "use strict";
    init_config_schema();
    ROW_ID = "prompt-file-injector";
    SETTINGS = config_schema_default.properties;
    ENTRY_FIELDS = SETTINGS.entries.items.properties;
    ROOTED = new RegExp(SETTINGS.allowedRoots.items.pattern);
    MODES = ["system", "everyRound", "whenNeeded", "agents"];
    ENTRY_DEFAULTS = Object.fromEntries(
      Object.entries(ENTRY_FIELDS).map(([key, field]) => [key, "default" in field ? field.default : void 0])
    );
  }
});

// client/inject/editor.ts
function configOf({ rows, settings }) {
  return { ...settings, entries: rows.map((row) => row.entry) };
}
var ConfigEditor;
var init_editor = __esm({
  "client/inject/editor.ts"() {
    "use strict";
    init_core();
    init_config();
    ConfigEditor = class {
      state = new Store({ status: "loading", writable: false, saving: false });
      #form;
      /** The draft as it was last loaded or saved. The user's unsaved changes are the difference. */
      #base;
      /** dsh's snapshot lags behind our own write; until it has this revision, it is old. */
      #awaitedRevision = 0;
      #nextRowId = 0;
      #holds = 0;
      constructor(ctx) {
        this.#form = ctx.configForms.get(ROW_ID);
      }
      start() {
        const stopWarning = warnBeforeLeaving(() => this.#current.saving || Boolean(this.#current.refusal));
        const unsubscribe = this.#form.subscribe(() => this.#followHost());
        this.#followHost();
        return () => {
          unsubscribe();
          stopWarning();
        };
      }
      /**
       * Keeps the rows as they are while a field holds typed text. That text is then merged as a change of the row that the
       * user saw, so a row that was renamed or removed elsewhere is asked about.
       */
      hold = () => {
        this.#holds++;
        return () => {
          this.#holds--;
          this.#followHost();
        };
      };
      set(change) {
        this.#edit((draft) => ({ ...draft, settings: { ...draft.settings, ...change } }));
      }
      /** Gives the new row's id. */
      addRow(entry) {
        const id = this.#nextRowId++;
        this.#editRows((rows) => [...rows, { id, entry: tidy(entry) }]);
        return id;
      }
      changeRow(id, change) {
        this.#editRows((rows) => rows.map((row) => row.id === id ? { id, entry: tidy(change(row.entry)) } : row));
      }
      removeRow(id) {
        const before = this.#current.draft?.rows ?? [];
        const index = before.findIndex((row) => row.id === id);
        this.#editRows((rows) => rows.filter((row) => row.id !== id));
        return before[index] && { row: before[index], index };
      }
      restoreRow({ row, index }) {
        this.#editRows((rows) => rows.toSpliced(index, 0, row));
      }
      moveRow(id, by) {
        this.#editRows((rows) => {
          const from = rows.findIndex((row) => row.id === id);
          return rows[from + by] ? rows.toSpliced(from, 1).toSpliced(from + by, 0, rows[from]) : rows;
        });
      }
      /** Sends the refused changes again. `prefer` settles only what clashes; the other changes of both sides stay. */
      retry(prefer) {
        void this.#save(prefer);
      }
      discard() {
        this.#awaitedRevision = 0;
        this.#update({ refusal: void 0 });
        this.#followHost();
      }
      get #current() {
        return this.state.getSnapshot();
      }
      #update(change) {
        this.state.set({ ...this.#current, ...change });
      }
      #editRows(change) {
        this.#edit((draft) => ({ ...draft, rows: change(draft.rows) }));
      }
      #edit(change) {
        const { draft } = this.#current;
        if (!draft) return;
        this.#update({ draft: change(draft) });
        void this.#save();
      }
      #followHost() {
        const { status, writable, value, revision = 0 } = this.#form.getSnapshot();
        const { saving, refusal } = this.#current;
        const isBusy = saving || refusal || this.#holds > 0;
        if (!value || isBusy || revision < this.#awaitedRevision) return this.#update({ status, writable });
        const { entries, ...settings } = value;
        const draft = { settings, rows: this.#rowsFor(entries.map(tidy)) };
        this.#base = draft;
        this.#awaitedRevision = 0;
        this.#update({ status, writable, draft: isSame(draft, this.#current.draft) ? this.#current.draft : draft });
      }
      /** An entry that is still there keeps its row, and with it the focus. Of rows with one path, an unchanged one is first. */
      #rowsFor(entries) {
        const unclaimed = [...this.#current.draft?.rows ?? []];
        const claim = (fits) => {
          const index = unclaimed.findIndex((row) => fits(row.entry));
          return index < 0 ? void 0 : unclaimed.splice(index, 1)[0];
        };
        const unchanged = entries.map((entry) => claim((other) => isSame(other, entry)));
        return entries.map(
          (entry, index) => unchanged[index] ?? { id: claim((other) => other.path === entry.path)?.id ?? this.#nextRowId++, entry }
        );
      }
      async #save(prefer) {
        if (this.#current.saving) return;
        let refusal;
        while (this.#base && this.#current.draft && !isSame(this.#base, this.#current.draft)) {
          const { draft } = this.#current;
          this.#update({ saving: true });
          refusal = await this.#write(this.#base, draft, prefer);
          prefer = void 0;
          if (refusal && draft === this.#current.draft) break;
          refusal = void 0;
        }
        this.#update({ saving: false, refusal });
        this.#followHost();
      }
      async #write(base, mine, prefer) {
        const indexInBase = new Map(base.rows.map((row, index) => [row.id, index]));
        const origins = mine.rows.map((row) => indexInBase.get(row.id) ?? null);
        try {
          const result = await call("inject/saveSettings", { base: configOf(base), mine: configOf(mine), origins, prefer });
          if (!("revision" in result)) return result;
          this.#base = mine;
          this.#awaitedRevision = result.revision;
          return void 0;
        } catch (error) {
          return { message: asError(error).message };
        }
      }
    };
  }
});

// client/inject/CostSection.tsx
function Preview({ report }) {
  const t = useText(messages7);
  const sent = TEXTS2.filter((part) => report[part]);
  if (!sent.length) return /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(Note, { children: t.nothingSent });
  return sent.map((part) => /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(Field, { label: t.previews[part], children: /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(CodeBlock, { label: t.previews[part], text: report[part] ?? "" }) }, part));
}
function DshFiles({ report }) {
  const t = useText(messages7);
  const files = report.instructionFiles.filter((file) => !file.isListed);
  if (!files.length) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(Fold, { title: t.dshFiles(formatCount(report.costs.dshOwn)), defaultOpen: true, children: /* @__PURE__ */ (0, import_jsx_runtime49.jsx)("ul", { className: "pfi-files", children: files.map((file) => /* @__PURE__ */ (0, import_jsx_runtime49.jsx)("li", { children: /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(FileHead, { file }) }, file.path)) }) });
}
function CostSection({ report }) {
  const t = useText(messages7);
  const { costs } = report;
  const names = { ...t.modes, reminder: t.reminder };
  return /* @__PURE__ */ (0, import_jsx_runtime49.jsxs)(Section, { title: t.cost, aside: t.costTotal(formatCount(costs.total)), children: [
    report.sizeWarning && /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(Banner, { tone: "warning", children: report.sizeWarning }),
    /* @__PURE__ */ (0, import_jsx_runtime49.jsx)("div", { className: "pfi-cost-bar", "aria-hidden": "true", children: PARTS2.map((part) => costs[part] > 0 && /* @__PURE__ */ (0, import_jsx_runtime49.jsx)("span", { "data-mode": part, style: { flexGrow: costs[part] } }, part)) }),
    /* @__PURE__ */ (0, import_jsx_runtime49.jsx)("ul", { className: "pfi-cost-legend", children: PARTS2.map((part) => /* @__PURE__ */ (0, import_jsx_runtime49.jsxs)("li", { "data-mode": part, children: [
      /* @__PURE__ */ (0, import_jsx_runtime49.jsx)("span", { className: "pfi-status", children: names[part] }),
      /* @__PURE__ */ (0, import_jsx_runtime49.jsx)("div", { children: t.tokens(formatCount(costs[part])) }),
      /* @__PURE__ */ (0, import_jsx_runtime49.jsxs)(Note, { children: [
        t.costWhen[part],
        part === "whenNeeded" && costs.waiting > 0 && t.whenTriggered(formatCount(costs.waiting))
      ] })
    ] }, part)) }),
    /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(DshFiles, { report }),
    /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(Fold, { title: t.preview, children: /* @__PURE__ */ (0, import_jsx_runtime49.jsx)(Preview, { report }) })
  ] });
}
var import_jsx_runtime49, PARTS2, TEXTS2;
var init_CostSection = __esm({
  "client/inject/CostSection.tsx"() {
    "use strict";
    init_core();
    init_ui();
    init_config();
    init_FileList();
    init_messages5();
    import_jsx_runtime49 = require("react/jsx-runtime");
    PARTS2 = [...MODES, "reminder"];
    TEXTS2 = ["system", "append", "reminder", "instructions"];
  }
});

// client/inject/numbers.ts
function parseNumber(text) {
  const plain = text.normalize("NFKC").trim();
  return /^(\d+|\d{1,3}(,\d{3})+)?(\.\d+)?$/.test(plain) && plain ? Number(plain.replaceAll(",", "")) : NaN;
}
var init_numbers = __esm({
  "client/inject/numbers.ts"() {
    "use strict";
  }
});

// client/inject/CountField.tsx
function CountField({ value, limits, onChange, ...field }) {
  const t = useText(messages7);
  const { minimum, maximum = Number.MAX_SAFE_INTEGER } = limits;
  const fits = (count2) => Number.isInteger(count2) && count2 >= minimum && count2 <= maximum;
  const problem = t.wholeNumber(formatCount(minimum), formatCount(maximum));
  return /* @__PURE__ */ (0, import_jsx_runtime50.jsx)(
    DraftField,
    {
      ...field,
      inputMode: "numeric",
      value: String(value ?? ""),
      validate: (text) => !text.trim() || fits(parseNumber(text)) ? void 0 : problem,
      onCommit: (text) => onChange(text.trim() ? parseNumber(text) : void 0)
    }
  );
}
var import_jsx_runtime50;
var init_CountField = __esm({
  "client/inject/CountField.tsx"() {
    "use strict";
    init_core();
    init_ui();
    init_messages5();
    init_numbers();
    import_jsx_runtime50 = require("react/jsx-runtime");
  }
});

// client/inject/help.ts
var help;
var init_help = __esm({
  "client/inject/help.ts"() {
    "use strict";
    init_core();
    help = defineMessages(
      {
        path: "A file, a folder (its Markdown and text files) or a glob. Add #Heading to send only that section of a file. A relative path is looked up in the folder where a session starts, so one entry serves every project.\nOrder matters: when a block is full, earlier entries win.",
        modes: {
          system: "Puts the file in the system prompt when a session starts. Best for rules that always hold: it survives compaction.\nIt is part of every request, mostly from the provider’s cache. An edit reaches only new sessions.",
          everyRound: "Adds the file’s current text before each of your messages. For notes that change often and must stay in view.\nThe costliest mode: every turn leaves one more copy in the conversation.",
          whenNeeded: "Sends the file only when the model lacks its current text: at first, after an edit, after a compaction, or when a trigger fires. Keeps the model up to date without repeats.\nCosts one copy for each of those occasions.",
          agents: "Adds a file name to those that dsh loads like AGENTS.md, in every folder of a project. For teams whose instructions have another name.\nIt shares dsh’s size limit for instructions, applies in every workspace, and is not loaded in minimal mode."
        },
        workspace: "Limits an entry to one workspace, so that other projects do not pay for it.\nAGENTS names cannot be limited: dsh has one list for all sessions.",
        files: "Globs. The file is sent once the agent reads or writes a matching path, or you name one. Until then it costs nothing.",
        keywords: "The file is sent once a message of yours has one of these words, in any letter case. Until then it costs nothing.",
        contains: "Regular expressions. The file is sent once the agent reads a file that matches one, or before it writes such text. With Files, both must match.",
        commands: "Regular expressions. The file is sent before a shell command that matches one runs; the call is held once, like a write.",
        branches: "Only while the current git branch matches one of these globs.",
        warnTokens: "Tells you, once in a session, when the injected text adds more than this to each request, and names the largest files. Leave it empty for never.",
        exclude: "Globs, from the project’s root, of files that no entry or rule folder may send. The switch beside a folder’s file adds it here.\nThe list holds in every project.",
        models: "Only for models whose id matches one of these; * stands for any text. For advice that only one model needs.",
        presets: "Only in these presets: standard, ptc, cordis, minimal, or one of your own.",
        under: "Only in sessions that start in or below one of these folders. Works under dsh headless too, which has no workspaces.",
        audience: "Who gets the file. Each subagent pays for its own copy, so leave them out when they do not need it.",
        imports: "Also sends the files that this one names as @path, up to 5 deep. They count towards the size limits.",
        resend: "Sends the file again when its last copy is this many turns old, since models lose sight of distant text.\nEach time costs one more copy.",
        reminder: "Adds one line that points the model back to the files in the system prompt, which it may overlook in a long conversation.\nCosts one short line each turn, or with “Every step” after each tool call too.",
        inMinimal: "Minimal mode keeps the prompt bare, so nothing is injected there by default. This sends “Every turn” and “When needed” files anyway, at their usual cost.\n“System prompt” files cannot reach such a session.",
        maxFile: "A larger file is skipped whole, never cut, so that one file cannot crowd out the task.\n64 KB of English is about 15,000 tokens.",
        maxTotal: "The most that the system prompt block, or one added message, may hold. It guards against a folder or glob that grows.\nEarlier entries win; the rest are skipped.",
        projectRules: "Loads every known rule folder (.dsh/rules, .cursor/rules, .claude/rules and others) as “When needed”, with no entry, so that a team’s committed rules just work.\nAny repository that you open can then instruct the model.",
        holdWrites: "When the model writes a file whose rule it has not seen, the write is held, the rule is sent, and the model tries again. So is a shell command that plainly writes such a file.\nCosts one more step the first time.",
        allowedRoots: "Links and imports in a project stay inside it, so that a cloned repository cannot send your private files to the provider. Absolute or ~ folders listed here are allowed too.\nEvery project can then reach them."
      },
      {
        path: "文件、文件夹（其中的 Markdown 和文本文件）或通配符。在文件路径后加 #标题，则只发送那一节。相对路径在会话的起始目录中查找，因此一条配置可用于所有项目。\n顺序有意义：内容块装满时，靠前的条目优先。",
        modes: {
          system: "会话开始时把文件放入系统提示词。适合始终成立的规则，压缩后依然保留。\n每次请求都会携带，大多命中服务商的缓存。文件的修改只对新会话生效。",
          everyRound: "在你的每条消息之前附上文件的最新内容。适合经常变化、需要模型时刻留意的笔记。\n开销最大：每一轮都会在对话中多留一份副本。",
          whenNeeded: "只在模型没有文件最新内容时发送：首次、文件修改后、压缩后或触发条件满足时。既保持最新，又不重复。\n每遇到一次上述情况，消耗一份副本。",
          agents: "把文件名加入 dsh 的加载列表，像 AGENTS.md 一样在项目的各级目录中加载。适合指令文件另有其名的团队。\n与其他指令共用 dsh 的大小上限，对所有工作区生效，极简模式下不加载。"
        },
        workspace: "把条目限定在一个工作区，其他项目便不必为它付出开销。\nAGENTS 文件名无法限定：dsh 的所有会话共用一份列表。",
        files: "通配符。智能体读写匹配的路径，或你在消息中提到该路径后，才发送文件。此前没有任何开销。",
        keywords: "你的消息中出现任一关键词（不区分大小写）后，才发送文件。此前没有任何开销。",
        contains: "正则表达式。智能体读到匹配的文件时，或写入匹配的文本之前，发送该文件。若同时设置了“文件”，两者都要匹配。",
        commands: "正则表达式。在匹配的 shell 命令运行之前发送该文件；该调用会像写入一样被暂缓一次。",
        branches: "仅当当前 git 分支匹配其中一个通配符时生效。",
        warnTokens: "当注入的文本给每次请求增加的 token 超过此值时，在每个会话中提醒一次，并列出最大的文件。留空表示从不提醒。",
        exclude: "从项目根目录算起的通配符；匹配的文件不会被任何条目或规则文件夹发送。文件夹中每个文件旁的开关会把它加到这里。\n此列表对所有项目生效。",
        models: "仅用于 ID 匹配的模型，* 代表任意文本。适合只有某个模型才需要的建议。",
        presets: "仅用于这些预设：standard、ptc、cordis、minimal 或你自己的预设。",
        under: "仅用于在这些文件夹（含子文件夹）中开始的会话。在没有工作区的 dsh headless 中同样有效。",
        audience: "由谁接收文件。每个子智能体都会各自消耗一份副本，不需要时可将其排除。",
        imports: "同时发送此文件中以 @路径 引用的文件，最多 5 层。它们同样计入大小上限。",
        resend: "上一份副本过去这么多轮之后再发送一次，因为模型容易忽略较早的内容。\n每次重发消耗一份副本。",
        reminder: "追加一行文字，提醒模型留意系统提示词中的文件，以免在长对话中被忽略。\n每轮消耗一小行；选择“每步”时，每次工具调用后也会追加。",
        inMinimal: "极简模式力求提示词精简，默认不注入任何内容。开启后仍会发送“每轮”和“按需”文件，开销与平时相同。\n“系统提示词”文件无法进入此类会话。",
        maxFile: "更大的文件会被整个跳过而不是截断，避免单个文件挤占任务所需的上下文。\n64 KB 英文约为 15,000 token。",
        maxTotal: "系统提示词块或一条追加消息最多可容纳的大小，防止文件夹或通配符的内容不断膨胀。\n靠前的条目优先，其余跳过。",
        projectRules: "无需条目，即以“按需”方式加载所有已知的规则文件夹（.dsh/rules、.cursor/rules、.claude/rules 等），团队提交的规则可直接生效。\n此后你打开的任何仓库都能向模型下达指令。",
        holdWrites: "模型要写入某个文件却还没看到对应规则时，先拦下写入并发送规则，再由模型重试。明显会写入此类文件的 shell 命令也一样。\n首次会多花一步。",
        allowedRoots: "项目中的链接和导入不能越出项目，这样克隆来的仓库就无法把你的私人文件发给服务商。此处列出的文件夹（绝对路径或以 ~ 开头）也允许访问。\n此后所有项目都能访问它们。"
      }
    );
  }
});

// client/inject/ListField.tsx
function ListField({ label, example, holds, values, onChange }) {
  const t = useText(messages7);
  const isRefused = (text) => holds === "folders" && !ROOTED.test(text);
  const draft = useDraft("", (text) => {
    if (isRefused(text)) return false;
    const added = (holds ? [text] : text.split(COMMA)).map((value) => value.trim()).filter(Boolean);
    return onChange([.../* @__PURE__ */ new Set([...values, ...added])]);
  });
  return /* @__PURE__ */ (0, import_jsx_runtime51.jsxs)("div", { className: "pfi-chips", children: [
    [...new Set(values)].map((value) => /* @__PURE__ */ (0, import_jsx_runtime51.jsxs)("span", { className: "pfi-chip pfi-mono", children: [
      value,
      /* @__PURE__ */ (0, import_jsx_runtime51.jsx)(
        IconButton,
        {
          icon: "close",
          label: t.removeValue(value),
          onClick: () => onChange(values.filter((other) => other !== value))
        }
      )
    ] }, value)),
    /* @__PURE__ */ (0, import_jsx_runtime51.jsx)(
      TextField,
      {
        label,
        placeholder: values.length ? void 0 : t.addValue(example),
        value: draft.text,
        onChange: draft.type,
        onBlur: () => draft.commit(),
        onKeyDown: draft.onKeyDown
      }
    ),
    isRefused(draft.text) && /* @__PURE__ */ (0, import_jsx_runtime51.jsx)(Note, { tone: "danger", children: t.notRooted })
  ] });
}
var import_jsx_runtime51, COMMA;
var init_ListField = __esm({
  "client/inject/ListField.tsx"() {
    "use strict";
    init_core();
    init_ui();
    init_config();
    init_messages5();
    import_jsx_runtime51 = require("react/jsx-runtime");
    COMMA = /[,，、](?![^{]*\})/;
  }
});

// client/inject/EntryOptions.tsx
function summariseOptions(entry, t) {
  if (entry.mode === "agents") return [];
  const parts = [
    ...[...TRIGGERS, ...FILTERS].map((key) => {
      const values = valuesOf(entry.when, key);
      return values.length && `${t.conditions[key]}: ${values.join(", ")}`;
    }),
    entry.audience && t.audiences[entry.audience],
    entry.imports && t.imports,
    entry.resendAfterTurns && canResend(entry) && t.resendSummary(entry.resendAfterTurns)
  ];
  return parts.filter((part) => typeof part === "string");
}
function EntryOptions({ entry, onChange }) {
  const t = useText(messages7);
  const about2 = useText(help);
  if (entry.mode === "agents") return /* @__PURE__ */ (0, import_jsx_runtime52.jsx)(Note, { children: t.agentsHasNoOptions });
  const set = (fields) => onChange((current) => ({ ...current, ...fields }));
  const condition = (key) => /* @__PURE__ */ (0, import_jsx_runtime52.jsx)(Field, { label: t.conditions[key], help: about2[key], children: /* @__PURE__ */ (0, import_jsx_runtime52.jsx)(
    ListField,
    {
      label: t.conditions[key],
      ...CONDITIONS[key],
      values: valuesOf(entry.when, key),
      onChange: (values) => onChange((current) => ({ ...current, when: { ...current.when, [key]: values } }))
    }
  ) }, key);
  return /* @__PURE__ */ (0, import_jsx_runtime52.jsxs)("div", { className: "pfi-options", children: [
    /* @__PURE__ */ (0, import_jsx_runtime52.jsx)(Note, { children: t.triggers }),
    /* @__PURE__ */ (0, import_jsx_runtime52.jsx)("div", { className: "pfi-columns", "data-wide": true, children: TRIGGERS.map(condition) }),
    hasTrigger(entry.when) && entry.mode !== "whenNeeded" && /* @__PURE__ */ (0, import_jsx_runtime52.jsx)(Note, { tone: "info", children: t.triggerChangesMode }),
    /* @__PURE__ */ (0, import_jsx_runtime52.jsx)(Note, { children: t.filters }),
    /* @__PURE__ */ (0, import_jsx_runtime52.jsx)("div", { className: "pfi-columns", "data-wide": true, children: FILTERS.map(condition) }),
    /* @__PURE__ */ (0, import_jsx_runtime52.jsxs)("div", { className: "pfi-columns", children: [
      /* @__PURE__ */ (0, import_jsx_runtime52.jsx)(Field, { label: t.audience, help: about2.audience, children: /* @__PURE__ */ (0, import_jsx_runtime52.jsx)(
        Segmented,
        {
          size: "sm",
          label: t.audience,
          value: entry.audience ?? "all",
          options: AUDIENCES.map((value) => ({ value, label: t.audiences[value] })),
          onChange: (audience) => set({ audience })
        }
      ) }),
      /* @__PURE__ */ (0, import_jsx_runtime52.jsx)(Field, { label: t.resend, help: about2.resend, children: /* @__PURE__ */ (0, import_jsx_runtime52.jsx)(
        CountField,
        {
          label: t.resend,
          placeholder: t.never,
          disabled: !canResend(entry) && !entry.resendAfterTurns,
          value: entry.resendAfterTurns,
          limits: ENTRY_FIELDS.resendAfterTurns,
          onChange: (resendAfterTurns) => set({ resendAfterTurns })
        }
      ) }),
      /* @__PURE__ */ (0, import_jsx_runtime52.jsxs)(Inline, { gap: 2, className: "pfi-imports", children: [
        /* @__PURE__ */ (0, import_jsx_runtime52.jsx)(Checkbox, { checked: entry.imports ?? false, onChange: (imports) => set({ imports }), children: t.imports }),
        /* @__PURE__ */ (0, import_jsx_runtime52.jsx)(Help, { topic: t.imports, children: about2.imports })
      ] })
    ] })
  ] });
}
var import_jsx_runtime52, CONDITIONS, TRIGGERS, FILTERS, AUDIENCES, valuesOf, hasTrigger, canResend;
var init_EntryOptions = __esm({
  "client/inject/EntryOptions.tsx"() {
    "use strict";
    init_core();
    init_ui();
    init_config();
    init_CountField();
    init_help();
    init_ListField();
    init_messages5();
    import_jsx_runtime52 = require("react/jsx-runtime");
    CONDITIONS = {
      files: { example: "**/*.sql" },
      keywords: { example: "migration" },
      contains: { example: "import pandas", holds: "patterns" },
      commands: { example: "^git commit", holds: "patterns" },
      models: { example: "deepseek-*" },
      presets: { example: "standard" },
      branches: { example: "release/*" },
      under: { example: "~/work", holds: "folders" }
    };
    TRIGGERS = ["files", "keywords", "contains", "commands"];
    FILTERS = ["models", "presets", "branches", "under"];
    AUDIENCES = ["all", "main", "subagents"];
    valuesOf = (when, key) => [when?.[key] ?? []].flat();
    hasTrigger = (when) => TRIGGERS.some((key) => valuesOf(when, key).length);
    canResend = (entry) => entry.mode === "whenNeeded" || hasTrigger(entry.when);
  }
});

// client/inject/EntryStatus.tsx
function FileGroup({ files, children }) {
  const t = useText(messages7);
  const [open, setOpen] = (0, import_react35.useState)(false);
  const sent = files.filter((file) => file.status === "injected");
  const sum = (field) => sent.reduce((total, file) => total + file[field], 0);
  const warned = files.filter((file) => file.warnings.length).length;
  return /* @__PURE__ */ (0, import_jsx_runtime53.jsxs)(import_jsx_runtime53.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime53.jsxs)("div", { className: "pfi-entry-status", children: [
      /* @__PURE__ */ (0, import_jsx_runtime53.jsx)(
        Button,
        {
          size: "sm",
          variant: "ghost",
          icon: open ? "chevronDown" : "chevronRight",
          "aria-expanded": open,
          onClick: () => setOpen(!open),
          children: t.fileCount(files.length)
        }
      ),
      TONES6.map((tone) => {
        const count2 = files.filter((file) => toneOf(file) === tone).length;
        return count2 > 0 && /* @__PURE__ */ (0, import_jsx_runtime53.jsx)(StatusDot, { tone, children: t.counts[tone](formatCount(count2)) }, tone);
      }),
      warned > 0 && /* @__PURE__ */ (0, import_jsx_runtime53.jsx)(StatusDot, { tone: "warning", children: t.counts.warning(formatCount(warned)) }),
      /* @__PURE__ */ (0, import_jsx_runtime53.jsx)(Size, { bytes: sum("bytes"), tokens: sum("tokens") }),
      children
    ] }),
    open && /* @__PURE__ */ (0, import_jsx_runtime53.jsx)(FileList, { files })
  ] });
}
function EntryStatus({ entry, files = [], children }) {
  const t = useText(messages7);
  const [file] = files;
  const hasText = file?.bytes > 0 || Boolean(file?.switch);
  const isGroup = files.length > 1 || hasText && lastName(file.path) !== lastName(entry.path ?? "");
  if (isGroup) return /* @__PURE__ */ (0, import_jsx_runtime53.jsx)(FileGroup, { files, children });
  return /* @__PURE__ */ (0, import_jsx_runtime53.jsxs)(import_jsx_runtime53.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime53.jsxs)("div", { className: "pfi-entry-status", children: [
      (!entry.path || !entry.mode) && /* @__PURE__ */ (0, import_jsx_runtime53.jsx)(Note, { children: t.unfinished }),
      file && /* @__PURE__ */ (0, import_jsx_runtime53.jsx)(Verdict, { file }),
      file && /* @__PURE__ */ (0, import_jsx_runtime53.jsx)(Size, { ...file }),
      children
    ] }),
    file && /* @__PURE__ */ (0, import_jsx_runtime53.jsx)(FileNotes, { file })
  ] });
}
var import_react35, import_jsx_runtime53, TONES6, lastName;
var init_EntryStatus = __esm({
  "client/inject/EntryStatus.tsx"() {
    "use strict";
    import_react35 = require("react");
    init_core();
    init_ui();
    init_FileList();
    init_messages5();
    import_jsx_runtime53 = require("react/jsx-runtime");
    TONES6 = ["success", "info", "neutral", "danger"];
    lastName = (path) => /([^\\/]*?)[\\/"'”’\s]*$/.exec(path)?.[1].replace(/^["'“‘\s]+/, "");
  }
});

// client/inject/PathField.tsx
function PathField({ value, isName, workspaceId, invalid, autoFocus, onCommit }) {
  const t = useText(messages7);
  const anchor = (0, import_react36.useRef)(null);
  const listId = (0, import_react36.useId)();
  const draft = useDraft(value, (text) => onCommit(text.trim()));
  const [suggesting, setSuggesting] = (0, import_react36.useState)(false);
  const [active, setActive] = (0, import_react36.useState)(NONE);
  const completion = useCall("inject/complete", suggesting && !isName ? { workspaceId, typed: draft.text } : null, {
    keepPrevious: true,
    delayMs: TYPING_PAUSE_MS
  });
  const paths = completion.data?.paths ?? [];
  const suggestions = paths.filter((path) => path !== draft.text);
  const fitting = paths.filter((path) => !completion.loading || path.toLowerCase().startsWith(draft.text.toLowerCase()));
  const onlySuggestion = fitting.length === 1 && fitting[0] !== draft.text && draft.text ? fitting[0] : void 0;
  const activeId = suggestions[active] === void 0 ? void 0 : `${listId}-${active}`;
  (0, import_react36.useEffect)(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: "nearest" });
  }, [activeId]);
  function type(text) {
    draft.type(text);
    setSuggesting(true);
    setActive(NONE);
  }
  function finish(text) {
    draft.commit(text);
    setSuggesting(false);
    setActive(NONE);
  }
  const choose = (path) => path.endsWith("/") ? type(path) : finish(path);
  function onKeyDown(event) {
    if (isComposing(event)) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      setSuggesting(true);
      const last = suggestions.length - 1;
      if (event.key === "ArrowDown") setActive(active < last ? active + 1 : NONE);
      else setActive(active === NONE ? last : active - 1);
    } else if (activeId && (event.key === "Enter" || event.key === "Tab" && !event.shiftKey)) {
      event.preventDefault();
      choose(suggestions[active]);
    } else if (onlySuggestion && event.key === "Tab" && !event.shiftKey) {
      event.preventDefault();
      choose(onlySuggestion);
    } else if (event.key === "Enter") {
      finish();
    } else if (event.key === "Escape" && suggestions.length) {
      event.preventDefault();
      setSuggesting(false);
    } else {
      draft.onKeyDown(event);
    }
  }
  return /* @__PURE__ */ (0, import_jsx_runtime54.jsxs)("span", { ref: anchor, className: "pfi-path", children: [
    /* @__PURE__ */ (0, import_jsx_runtime54.jsx)(
      TextField,
      {
        mono: true,
        label: t.path,
        placeholder: isName ? t.agentsPlaceholder : t.pathPlaceholder,
        role: "combobox",
        "aria-autocomplete": "list",
        "aria-expanded": suggestions.length > 0,
        "aria-controls": listId,
        "aria-activedescendant": activeId,
        autoFocus,
        invalid: invalid && draft.text === value,
        value: draft.text,
        onChange: type,
        onBlur: () => finish(),
        onKeyDown
      }
    ),
    suggestions.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime54.jsx)(
      Floating,
      {
        anchor,
        className: "pfi-suggestions",
        onMouseDown: (event) => event.preventDefault(),
        children: /* @__PURE__ */ (0, import_jsx_runtime54.jsx)("div", { id: listId, role: "listbox", "aria-label": t.suggestions, tabIndex: -1, children: suggestions.map((path, index) => /* @__PURE__ */ (0, import_jsx_runtime54.jsxs)(
          "div",
          {
            id: `${listId}-${index}`,
            role: "option",
            className: "pfi-mono",
            "aria-selected": index === active,
            onClick: () => choose(path),
            children: [
              /* @__PURE__ */ (0, import_jsx_runtime54.jsx)(Icon, { name: path.endsWith("/") ? "folder" : "file", size: 14 }),
              path
            ]
          },
          path
        )) })
      }
    )
  ] });
}
var import_react36, import_jsx_runtime54, TYPING_PAUSE_MS, NONE;
var init_PathField = __esm({
  "client/inject/PathField.tsx"() {
    "use strict";
    import_react36 = require("react");
    init_core();
    init_ui();
    init_messages5();
    import_jsx_runtime54 = require("react/jsx-runtime");
    TYPING_PAUSE_MS = 80;
    NONE = -1;
  }
});

// client/inject/EntryRow.tsx
function ModePicker({ entry, onChange }) {
  const t = useText(messages7);
  const options = MODES.map((mode) => ({ value: mode, label: t.modes[mode] }));
  return /* @__PURE__ */ (0, import_jsx_runtime55.jsx)(
    Select,
    {
      label: t.mode,
      value: entry.mode ?? UNSET,
      options: entry.mode ? options : [{ value: UNSET, label: t.chooseMode, disabled: true }, ...options],
      onChange: (mode) => onChange((current) => ({ ...current, mode }))
    }
  );
}
function WorkspacePicker({ entry, onChange }) {
  const t = useText(messages7);
  const scope = scopeOf(entry) ?? UNSET;
  const options = [{ value: UNSET, label: t.anyWorkspace }, ...workspaceOptions(useWorkspaces())];
  if (!options.some((option) => option.value === scope)) options.push({ value: scope, label: t.removedWorkspace });
  return /* @__PURE__ */ (0, import_jsx_runtime55.jsx)(
    Select,
    {
      label: t.workspace,
      value: scope,
      options,
      disabled: entry.mode === "agents",
      onChange: (workspaceId) => onChange((current) => ({ ...current, workspaceId }))
    }
  );
}
function EntryRowView({ editor, row, number, isLast, isNew, repeats, workspaceId, files, onRemove }) {
  const t = useText(messages7);
  const [showsOptions, setShowsOptions] = (0, import_react37.useState)(false);
  const { id, entry } = row;
  const change = (edit) => editor.changeRow(id, edit);
  const options = summariseOptions(entry, t);
  return /* @__PURE__ */ (0, import_jsx_runtime55.jsxs)("li", { className: "pfi-entry", "aria-label": t.row(number), children: [
    /* @__PURE__ */ (0, import_jsx_runtime55.jsxs)("div", { className: "pfi-entry-line", children: [
      /* @__PURE__ */ (0, import_jsx_runtime55.jsx)(
        Switch,
        {
          label: t.enabled,
          checked: entry.enabled !== false,
          onChange: (enabled) => change((current) => ({ ...current, enabled }))
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime55.jsx)(
        PathField,
        {
          value: entry.path ?? "",
          isName: entry.mode === "agents",
          workspaceId: scopeOf(entry) ?? workspaceId,
          invalid: Boolean(files?.length && files.every((file) => file.isFault)),
          autoFocus: isNew,
          onCommit: (path) => change((current) => ({ ...current, path }))
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime55.jsx)(ModePicker, { entry, onChange: change }),
      /* @__PURE__ */ (0, import_jsx_runtime55.jsx)(WorkspacePicker, { entry, onChange: change }),
      /* @__PURE__ */ (0, import_jsx_runtime55.jsxs)("span", { className: "pfi-entry-actions", children: [
        /* @__PURE__ */ (0, import_jsx_runtime55.jsx)(
          IconButton,
          {
            icon: "sliders",
            label: t.options,
            "aria-expanded": showsOptions,
            onClick: () => setShowsOptions(!showsOptions)
          }
        ),
        /* @__PURE__ */ (0, import_jsx_runtime55.jsx)(IconButton, { icon: "up", label: t.moveUp, "aria-disabled": number === 1, onClick: () => editor.moveRow(id, -1) }),
        /* @__PURE__ */ (0, import_jsx_runtime55.jsx)(IconButton, { icon: "down", label: t.moveDown, "aria-disabled": isLast, onClick: () => editor.moveRow(id, 1) }),
        /* @__PURE__ */ (0, import_jsx_runtime55.jsx)(IconButton, { danger: true, icon: "trash", label: t.remove, "data-remove": true, onClick: () => onRemove(id) })
      ] })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime55.jsxs)("div", { className: "pfi-entry-below", children: [
      /* @__PURE__ */ (0, import_jsx_runtime55.jsxs)(EntryStatus, { entry, files, children: [
        repeats && /* @__PURE__ */ (0, import_jsx_runtime55.jsx)(Badge, { tone: "warning", children: t.duplicate(repeats) }),
        options.map((option) => /* @__PURE__ */ (0, import_jsx_runtime55.jsx)(Badge, { title: option, children: option }, option))
      ] }),
      showsOptions && /* @__PURE__ */ (0, import_jsx_runtime55.jsx)(EntryOptions, { entry, onChange: change })
    ] })
  ] });
}
var import_react37, import_jsx_runtime55, UNSET, EntryRow;
var init_EntryRow = __esm({
  "client/inject/EntryRow.tsx"() {
    "use strict";
    import_react37 = require("react");
    init_core();
    init_ui();
    init_config();
    init_EntryOptions();
    init_EntryStatus();
    init_messages5();
    init_PathField();
    import_jsx_runtime55 = require("react/jsx-runtime");
    UNSET = "";
    EntryRow = (0, import_react37.memo)(EntryRowView, isSame);
  }
});

// client/inject/EntryList.tsx
function ColumnTitles() {
  const t = useText(messages7);
  const about2 = useText(help);
  const modes = MODES.map((mode) => /* @__PURE__ */ (0, import_jsx_runtime56.jsxs)("p", { children: [
    /* @__PURE__ */ (0, import_jsx_runtime56.jsx)("strong", { children: t.modes[mode] }),
    about2.modes[mode]
  ] }, mode));
  const columns = [
    [t.path, about2.path],
    [t.mode, modes],
    [t.workspace, about2.workspace]
  ];
  return /* @__PURE__ */ (0, import_jsx_runtime56.jsx)("div", { className: "pfi-entry-line pfi-entry-titles", children: columns.map(([title, text]) => /* @__PURE__ */ (0, import_jsx_runtime56.jsxs)("span", { children: [
    title,
    /* @__PURE__ */ (0, import_jsx_runtime56.jsx)(Help, { topic: title, children: text })
  ] }, title)) });
}
function EntryList({ editor, rows, saving, workspaceId, filesOf: filesOf2, repeatOf }) {
  const t = useText(messages7);
  const workspaces2 = useWorkspaces();
  const list = (0, import_react38.useRef)(null);
  const [newId, setNewId] = (0, import_react38.useState)();
  const [removed, setRemoved] = (0, import_react38.useState)([]);
  const lastRemoved = removed.at(-1);
  (0, import_react38.useEffect)(() => {
    const timer = removed.length ? setTimeout(() => setRemoved([]), UNDO_MS) : void 0;
    return () => clearTimeout(timer);
  }, [removed]);
  const remove = (0, import_react38.useCallback)(
    (id) => {
      const gone = editor.removeRow(id);
      if (!gone) return;
      if (gone.row.entry.path) setRemoved((earlier) => [...earlier, gone]);
      const buttons = list.current?.querySelectorAll("[data-remove]") ?? [];
      const neighbour = buttons[gone.index + 1] ?? buttons[gone.index - 1];
      neighbour?.focus({ preventScroll: true });
    },
    [editor]
  );
  function undo(last) {
    editor.restoreRow(last);
    setRemoved(removed.slice(0, -1));
    if (removed.length === 1) setNewId(last.row.id);
  }
  const isFull = rows.length >= MAX_ENTRIES;
  const addButton = (variant) => /* @__PURE__ */ (0, import_jsx_runtime56.jsx)(
    Button,
    {
      variant,
      icon: "plus",
      autoFocus: removed.length > 0 && !rows.length,
      disabled: isFull,
      onClick: () => setNewId(editor.addRow({ mode: "system" })),
      children: t.add
    }
  );
  const picker = workspaceId && /* @__PURE__ */ (0, import_jsx_runtime56.jsxs)(Inline, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime56.jsx)(Note, { children: t.checkIn }),
    /* @__PURE__ */ (0, import_jsx_runtime56.jsx)(
      Select,
      {
        label: t.checkInLabel,
        value: workspaceId,
        options: workspaceOptions(workspaces2),
        onChange: chooseScope
      }
    )
  ] });
  return /* @__PURE__ */ (0, import_jsx_runtime56.jsxs)(
    Section,
    {
      title: t.files,
      aside: /* @__PURE__ */ (0, import_jsx_runtime56.jsxs)(import_jsx_runtime56.Fragment, { children: [
        rows.length || null,
        /* @__PURE__ */ (0, import_jsx_runtime56.jsx)("span", { role: "status", children: saving && t.saving })
      ] }),
      actions: /* @__PURE__ */ (0, import_jsx_runtime56.jsxs)(import_jsx_runtime56.Fragment, { children: [
        picker,
        rows.length > 0 && addButton("outline")
      ] }),
      description: isFull ? t.full(formatCount(MAX_ENTRIES)) : !workspaceId && rows.length > 0 && t.noWorkspace,
      children: [
        rows.length ? /* @__PURE__ */ (0, import_jsx_runtime56.jsxs)("div", { className: "pfi-entries", children: [
          /* @__PURE__ */ (0, import_jsx_runtime56.jsx)(ColumnTitles, {}),
          /* @__PURE__ */ (0, import_jsx_runtime56.jsx)("ul", { ref: list, className: "pfi-list", children: rows.map((row, index) => /* @__PURE__ */ (0, import_jsx_runtime56.jsx)(
            EntryRow,
            {
              editor,
              row,
              number: index + 1,
              isLast: index === rows.length - 1,
              isNew: row.id === newId,
              repeats: repeatOf(row),
              workspaceId,
              files: filesOf2(row),
              onRemove: remove
            },
            row.id
          )) })
        ] }) : /* @__PURE__ */ (0, import_jsx_runtime56.jsx)(EmptyState, { title: t.emptyTitle, action: addButton("primary"), children: t.emptyText }),
        lastRemoved && /* @__PURE__ */ (0, import_jsx_runtime56.jsxs)("div", { className: "pfi-undo", role: "status", children: [
          /* @__PURE__ */ (0, import_jsx_runtime56.jsx)("span", { children: t.removed(lastRemoved.row.entry.path ?? "") }),
          /* @__PURE__ */ (0, import_jsx_runtime56.jsx)(Button, { size: "sm", onClick: () => undo(lastRemoved), children: t.undo })
        ] })
      ]
    }
  );
}
var import_react38, import_jsx_runtime56, UNDO_MS, MAX_ENTRIES;
var init_EntryList = __esm({
  "client/inject/EntryList.tsx"() {
    "use strict";
    import_react38 = require("react");
    init_core();
    init_ui();
    init_config();
    init_EntryRow();
    init_help();
    init_messages5();
    import_jsx_runtime56 = require("react/jsx-runtime");
    UNDO_MS = 15e3;
    MAX_ENTRIES = SETTINGS.entries.maxItems;
  }
});

// client/inject/report.ts
function useRefresh(source) {
  const { loading, reload } = source;
  usePolling(source, REFRESH_MS3);
  (0, import_react39.useEffect)(() => {
    if (loading) return;
    window.addEventListener("focus", reload);
    return () => window.removeEventListener("focus", reload);
  }, [loading, reload]);
  (0, import_react39.useEffect)(() => choicesMade.subscribe(reload), [reload]);
}
function useReport(draft, workspaceId) {
  const params = { workspaceId, config: configOf(draft) };
  const source = useCall("inject/explain", params, { keepPrevious: true, delayMs: SETTLE_MS });
  const { data: report, error, loading, reload } = source;
  useRefresh(source);
  const askedRows = (0, import_react39.useRef)(draft.rows);
  if (!loading) askedRows.current = draft.rows;
  const asked = askedRows.current;
  const byRow = (0, import_react39.useMemo)(() => {
    const found = new Map(asked.map(({ id, entry }) => [id, { path: entry.path, files: [] }]));
    for (const file of report?.files ?? []) found.get(asked[file.entry ?? -1]?.id)?.files.push(file);
    return found;
  }, [asked, report]);
  function filesOf2({ id, entry }) {
    const found = byRow.get(id);
    return report && found?.path === entry.path ? found?.files : void 0;
  }
  const repeats = (0, import_react39.useMemo)(
    () => new Map(report?.repeatedEntries.map(({ entry, earlier }) => [asked[entry]?.id, asked[earlier]?.id])),
    [asked, report]
  );
  function repeatOf({ id }) {
    if (!repeats.has(id)) return void 0;
    return draft.rows.findIndex((row) => row.id === repeats.get(id)) + 1 || void 0;
  }
  return {
    report,
    filesOf: filesOf2,
    repeatOf,
    error,
    reload,
    isSidecarDown: error instanceof CallError && error.code === "sidecar-unavailable"
  };
}
var import_react39, SETTLE_MS, REFRESH_MS3;
var init_report = __esm({
  "client/inject/report.ts"() {
    "use strict";
    import_react39 = require("react");
    init_core();
    init_changes();
    init_editor();
    SETTLE_MS = 200;
    REFRESH_MS3 = 5e3;
  }
});

// client/inject/SaveProblem.tsx
function useNamings() {
  const t = useText(messages7);
  const workspaces2 = workspaceOptions(useWorkspaces());
  const nameOf = (id) => id ? workspaces2.find(({ value }) => value === id)?.label ?? t.removedWorkspace : t.anyWorkspace;
  return {
    mode: { label: t.mode, nameOf: (mode) => t.modes[mode] },
    workspaceId: { label: t.workspace, nameOf }
  };
}
function describeClash(t, clash, namings) {
  switch (clash.kind) {
    case "value": {
      const naming = namings[clash.key];
      const show = (value) => naming?.nameOf(value) ?? String(value ?? t.notSet);
      const what = [clash.path, naming?.label ?? clash.key].filter(Boolean).join(" › ");
      return t.value(what, show(clash.mine), show(clash.theirs));
    }
    case "renamed":
      return t.renamed(clash.path, clash.theirs);
    case "order":
      return t.order;
    default:
      return t[clash.kind](clash.path);
  }
}
function describeProblem(t, { kind, file, line, detail }) {
  return [line ? t.place(file, line) : file, t.problems[kind], detail].filter(Boolean).join("\n");
}
function RefusedSave({ editor, refusal }) {
  const t = useText(saveMessages);
  const common = useText(messages2);
  const namings = useNamings();
  const button = (label, onClick) => /* @__PURE__ */ (0, import_jsx_runtime57.jsx)(Button, { size: "sm", onClick, children: label }, label);
  return /* @__PURE__ */ (0, import_jsx_runtime57.jsx)("div", { className: "pfi-refusal", children: "clashes" in refusal ? /* @__PURE__ */ (0, import_jsx_runtime57.jsx)(
    Banner,
    {
      tone: "danger",
      title: t.conflict,
      actions: [button(t.keepTheirs, () => editor.retry("theirs")), button(t.keepMine, () => editor.retry("mine"))],
      children: refusal.clashes.map((clash) => describeClash(t, clash, namings)).join("\n")
    }
  ) : /* @__PURE__ */ (0, import_jsx_runtime57.jsx)(
    Banner,
    {
      tone: "danger",
      title: t.refused,
      actions: [button(t.discard, () => editor.discard()), button(common.retry, () => editor.retry())],
      children: "problem" in refusal ? describeProblem(t, refusal.problem) : refusal.message
    }
  ) });
}
function RefusedHandEdit() {
  const t = useText(saveMessages);
  const check = useCall("inject/checkSettings", {});
  useRefresh(check);
  const problem = check.data?.problem;
  if (!problem) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime57.jsx)(Banner, { tone: "warning", title: t.editRefused, children: describeProblem(t, problem) });
}
var import_jsx_runtime57, saveMessages;
var init_SaveProblem = __esm({
  "client/inject/SaveProblem.tsx"() {
    "use strict";
    init_core();
    init_ui();
    init_messages5();
    init_report();
    import_jsx_runtime57 = require("react/jsx-runtime");
    saveMessages = defineMessages(
      {
        refused: "Your change was not saved",
        conflict: "The same thing was changed elsewhere, so your change was not saved",
        lateFailure: "Your change to the injected files was not saved. Open Plugins › Prompt File Injector to see why.",
        editRefused: "dsh refused an edit of its settings file, and keeps the settings shown here",
        keepMine: "Keep mine",
        keepTheirs: "Keep theirs",
        discard: "Discard my change",
        notSet: "not set",
        value: (what, mine, theirs) => `${what}: yours is ${mine}, theirs is ${theirs}.`,
        renamed: (path, theirs) => `In the place of ${path} there is now ${theirs}.`,
        removedThere: (path) => `You changed ${path}, and it was removed elsewhere.`,
        changedThere: (path) => `You removed ${path}, and it was changed elsewhere.`,
        order: "The entries were put in another order elsewhere.",
        place: (file, line) => `${file}, line ${line}`,
        problems: {
          syntax: "This is not valid YAML.",
          value: "dsh does not accept this value.",
          computed: "This value is a !!js expression, or is shared through an anchor. Change it in the file.",
          overridden: "These settings are replaced by the cordis.patch.yml in dsh’s home folder, or by --patch. Change them there."
        }
      },
      {
        refused: "你的修改未保存",
        conflict: "同一项内容已在别处被修改，你的修改未保存",
        lateFailure: "你对注入文件的修改未保存。请打开“插件 › 提示词文件注入”查看原因。",
        editRefused: "dsh 拒绝了对设置文件的修改，仍在使用此处显示的设置",
        keepMine: "保留我的修改",
        keepTheirs: "保留别处的修改",
        discard: "放弃我的修改",
        notSet: "未设置",
        value: (what, mine, theirs) => `${what}：你的是 ${mine}，别处的是 ${theirs}。`,
        renamed: (path, theirs) => `${path} 的位置上现在是 ${theirs}。`,
        removedThere: (path) => `你修改了 ${path}，但它已在别处被移除。`,
        changedThere: (path) => `你移除了 ${path}，但它已在别处被修改。`,
        order: "条目的顺序已在别处被调整。",
        place: (file, line) => `${file} 第 ${line} 行`,
        problems: {
          syntax: "这不是有效的 YAML。",
          value: "dsh 不接受这个值。",
          computed: "这个值是 !!js 表达式，或通过锚点共享。请在文件中修改。",
          overridden: "这些设置被 dsh 主目录中的 cordis.patch.yml 或 --patch 覆盖，请在那里修改。"
        }
      }
    );
  }
});

// client/inject/SettingsSection.tsx
function SizeField({ label, bytes, limits, onChange }) {
  const t = useText(messages7);
  const toBytes = (text) => Math.round(parseNumber(text.replace(/ki?b?\s*$/i, "")) * KB);
  const fits = (text) => toBytes(text) >= limits.minimum && toBytes(text) <= limits.maximum;
  return /* @__PURE__ */ (0, import_jsx_runtime58.jsxs)("span", { className: "pfi-size", children: [
    /* @__PURE__ */ (0, import_jsx_runtime58.jsx)(
      DraftField,
      {
        label,
        inputMode: "decimal",
        value: String(Number((bytes / KB).toFixed(3))),
        validate: (text) => fits(text) ? void 0 : t.kilobytes(formatCount(limits.maximum / KB)),
        onCommit: (text) => onChange(toBytes(text))
      }
    ),
    "KB"
  ] });
}
function SettingsSection({ settings, onChange }) {
  const t = useText(messages7);
  const about2 = useText(help);
  const withKey = (text, key) => `${text}
${t.keyInFile(key)}`;
  const toggle = (field, label, text) => /* @__PURE__ */ (0, import_jsx_runtime58.jsx)(SettingRow, { label, help: withKey(text, field), children: /* @__PURE__ */ (0, import_jsx_runtime58.jsx)(Switch, { label, checked: settings[field], onChange: (checked) => onChange({ [field]: checked }) }) });
  const size = (field, label, text) => /* @__PURE__ */ (0, import_jsx_runtime58.jsx)(SettingRow, { label, help: withKey(text, field), children: /* @__PURE__ */ (0, import_jsx_runtime58.jsx)(
    SizeField,
    {
      label,
      bytes: settings[field],
      limits: SETTINGS[field],
      onChange: (bytes) => onChange({ [field]: bytes })
    }
  ) });
  return /* @__PURE__ */ (0, import_jsx_runtime58.jsxs)(Section, { title: t.settings, children: [
    /* @__PURE__ */ (0, import_jsx_runtime58.jsxs)("div", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime58.jsx)(SettingRow, { label: t.reminder, help: withKey(about2.reminder, "reminder"), children: /* @__PURE__ */ (0, import_jsx_runtime58.jsx)(
        Segmented,
        {
          label: t.reminder,
          value: settings.reminder,
          options: REMINDERS.map((value) => ({ value, label: t.reminders[value] })),
          onChange: (reminder) => onChange({ reminder })
        }
      ) }),
      toggle("everyRoundInMinimal", t.inMinimal, about2.inMinimal),
      size("maxFileBytes", t.maxFile, about2.maxFile)
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime58.jsx)(Fold, { title: t.moreSettings, children: /* @__PURE__ */ (0, import_jsx_runtime58.jsxs)("div", { children: [
      toggle("projectRules", t.projectRules, about2.projectRules),
      toggle("holdWrites", t.holdWrites, about2.holdWrites),
      size("maxTotalBytes", t.maxTotal, about2.maxTotal),
      /* @__PURE__ */ (0, import_jsx_runtime58.jsx)(SettingRow, { label: t.warnTokens, help: withKey(about2.warnTokens, "warnTokens"), children: /* @__PURE__ */ (0, import_jsx_runtime58.jsx)("span", { className: "pfi-size", children: /* @__PURE__ */ (0, import_jsx_runtime58.jsx)(
        CountField,
        {
          label: t.warnTokens,
          placeholder: t.never,
          value: settings.warnTokens || void 0,
          limits: SETTINGS.warnTokens,
          onChange: (warnTokens = 0) => onChange({ warnTokens })
        }
      ) }) }),
      /* @__PURE__ */ (0, import_jsx_runtime58.jsx)(SettingRow, { label: t.exclude, help: withKey(about2.exclude, "exclude"), children: /* @__PURE__ */ (0, import_jsx_runtime58.jsx)(
        ListField,
        {
          label: t.exclude,
          example: "docs/drafts/**",
          values: settings.exclude,
          onChange: (exclude) => onChange({ exclude })
        }
      ) }),
      /* @__PURE__ */ (0, import_jsx_runtime58.jsx)(SettingRow, { label: t.allowedRoots, help: withKey(about2.allowedRoots, "allowedRoots"), children: /* @__PURE__ */ (0, import_jsx_runtime58.jsx)(
        ListField,
        {
          label: t.allowedRoots,
          holds: "folders",
          example: "~/shared-rules",
          values: settings.allowedRoots,
          onChange: (allowedRoots) => onChange({ allowedRoots })
        }
      ) })
    ] }) })
  ] });
}
var import_jsx_runtime58, KB, REMINDERS;
var init_SettingsSection = __esm({
  "client/inject/SettingsSection.tsx"() {
    "use strict";
    init_core();
    init_ui();
    init_config();
    init_CountField();
    init_help();
    init_ListField();
    init_messages5();
    init_numbers();
    import_jsx_runtime58 = require("react/jsx-runtime");
    KB = 1024;
    REMINDERS = ["off", "turn", "step"];
  }
});

// client/inject/Page.tsx
function Form({ editor, state, draft }) {
  const t = useText(messages7);
  const [firstWorkspace] = useWorkspaces();
  const ofChat = useChatWorkspace();
  const { workspaceId, path } = useScope() ?? ofChat ?? firstWorkspace ?? {};
  const { report, filesOf: filesOf2, repeatOf, error, isSidecarDown, reload } = useReport(draft, workspaceId);
  return /* @__PURE__ */ (0, import_jsx_runtime59.jsx)(BaseFolder.Provider, { value: path, children: /* @__PURE__ */ (0, import_jsx_runtime59.jsxs)("fieldset", { className: "pfi-page", disabled: !state.writable, children: [
    state.refusal ? /* @__PURE__ */ (0, import_jsx_runtime59.jsx)(RefusedSave, { editor, refusal: state.refusal }) : /* @__PURE__ */ (0, import_jsx_runtime59.jsx)(RefusedHandEdit, {}),
    !state.writable && /* @__PURE__ */ (0, import_jsx_runtime59.jsx)(Banner, { tone: "neutral", children: t.readOnly }),
    /* @__PURE__ */ (0, import_jsx_runtime59.jsx)(ErrorBanner, { error, title: isSidecarDown ? t.sidecarDown : t.checkFailed, onRetry: reload }),
    /* @__PURE__ */ (0, import_jsx_runtime59.jsx)(
      EntryList,
      {
        editor,
        rows: draft.rows,
        saving: state.saving,
        workspaceId,
        filesOf: filesOf2,
        repeatOf
      }
    ),
    /* @__PURE__ */ (0, import_jsx_runtime59.jsx)(Note, { children: t.seeRules }),
    report && /* @__PURE__ */ (0, import_jsx_runtime59.jsxs)(import_jsx_runtime59.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime59.jsx)(Warnings, { warnings: report.otherWarnings }),
      report.files.length + report.instructionFiles.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime59.jsx)(CostSection, { report })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime59.jsx)(SettingsSection, { settings: draft.settings, onChange: (change) => editor.set(change) })
  ] }) });
}
function Page({ editor }) {
  const t = useText(messages7);
  const common = useText(messages2);
  const state = useStore(editor.state);
  (0, import_react40.useEffect)(() => {
    isPageOpen.set(true);
    return () => isPageOpen.set(false);
  }, []);
  if (state.status === "unavailable") return /* @__PURE__ */ (0, import_jsx_runtime59.jsx)(Banner, { tone: "neutral", children: t.rowOff });
  if (!state.draft) return /* @__PURE__ */ (0, import_jsx_runtime59.jsx)(Note, { children: common.loading });
  return /* @__PURE__ */ (0, import_jsx_runtime59.jsx)(WhileTyping.Provider, { value: editor.hold, children: /* @__PURE__ */ (0, import_jsx_runtime59.jsx)(Form, { editor, state, draft: state.draft }) });
}
var import_react40, import_jsx_runtime59, isPageOpen;
var init_Page = __esm({
  "client/inject/Page.tsx"() {
    "use strict";
    import_react40 = require("react");
    init_core();
    init_ui();
    init_CostSection();
    init_EntryList();
    init_FileList();
    init_messages5();
    init_report();
    init_SaveProblem();
    init_SettingsSection();
    init_Warnings();
    import_jsx_runtime59 = require("react/jsx-runtime");
    isPageOpen = new Store(false);
  }
});

// client/inject/SessionButton.tsx
function CarriedSection({ title, note, carried }) {
  const t = useText(messages7);
  if (!carried.files.length && !note) return null;
  const aside = carried.tokens > 0 && t.tokens(formatCount(carried.tokens));
  return /* @__PURE__ */ (0, import_jsx_runtime60.jsx)(Section, { title, aside, description: note, children: carried.files.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime60.jsx)(CarriedList, { files: carried.files }) });
}
function SessionFiles({ sessionId }) {
  const t = useText(messages7);
  const common = useText(messages2);
  const source = useCall("inject/conversation", { sessionId });
  useRefresh(source);
  const { data: report, error } = source;
  if (error) return /* @__PURE__ */ (0, import_jsx_runtime60.jsx)(ErrorBanner, { error, onRetry: source.reload });
  if (!report) return /* @__PURE__ */ (0, import_jsx_runtime60.jsx)(Note, { children: common.loading });
  const { given, next, others } = report;
  const isEmpty2 = !given.files.length && !next.files.length && !others.length;
  return /* @__PURE__ */ (0, import_jsx_runtime60.jsxs)(Stack, { className: "pfi-session-files", children: [
    report.sizeWarning && /* @__PURE__ */ (0, import_jsx_runtime60.jsx)(Banner, { tone: "warning", children: report.sizeWarning }),
    report.isBlockOutdated && /* @__PURE__ */ (0, import_jsx_runtime60.jsx)(Banner, { children: t.blockOutdated }),
    isEmpty2 ? /* @__PURE__ */ (0, import_jsx_runtime60.jsx)(Note, { children: t.sessionEmpty }) : /* @__PURE__ */ (0, import_jsx_runtime60.jsx)(CarriedSection, { title: t.groups.given, note: given.files.length ? void 0 : t.nothingGiven, carried: given }),
    next.files.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime60.jsx)(CarriedSection, { title: t.groups.next, note: t.nextIsPredicted, carried: next }),
    ["waiting", "skipped"].map((status) => {
      const files = others.filter((file) => file.status === status);
      return files.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime60.jsx)(Section, { title: t.groups[status], aside: files.length, children: /* @__PURE__ */ (0, import_jsx_runtime60.jsx)(FileList, { files }) }, status);
    }),
    /* @__PURE__ */ (0, import_jsx_runtime60.jsx)(Warnings, { warnings: report.warnings }),
    report.system && /* @__PURE__ */ (0, import_jsx_runtime60.jsx)(Fold, { title: t.systemText, children: /* @__PURE__ */ (0, import_jsx_runtime60.jsx)(CodeBlock, { label: t.systemText, text: report.system }) })
  ] });
}
function SessionButton({ sessionId }) {
  const t = useText(messages7);
  const workspace = useWorkspaces().find(({ sessionIds }) => sessionIds.includes(sessionId));
  return /* @__PURE__ */ (0, import_jsx_runtime60.jsx)(
    Popover,
    {
      label: t.session,
      align: "end",
      width: 440,
      trigger: (props) => /* @__PURE__ */ (0, import_jsx_runtime60.jsx)(IconButton, { icon: "file", label: t.session, ...props }),
      children: /* @__PURE__ */ (0, import_jsx_runtime60.jsx)(BaseFolder.Provider, { value: workspace?.path, children: /* @__PURE__ */ (0, import_jsx_runtime60.jsx)(SessionFiles, { sessionId }) })
    }
  );
}
var import_jsx_runtime60;
var init_SessionButton = __esm({
  "client/inject/SessionButton.tsx"() {
    "use strict";
    init_core();
    init_ui();
    init_FileList();
    init_messages5();
    init_report();
    init_Warnings();
    import_jsx_runtime60 = require("react/jsx-runtime");
  }
});

// client/inject/styles.css
var init_styles2 = __esm({
  "client/inject/styles.css"() {
  }
});

// client/inject/index.tsx
var inject_exports = {};
__export(inject_exports, {
  apply: () => apply11,
  inject: () => inject11
});
function reportRefusalsElsewhere(editor) {
  let wasSaving = false;
  let withdraw;
  const stopFollowingSaves = editor.state.subscribe(() => {
    const { saving, refusal } = editor.state.getSnapshot();
    if (wasSaving && !saving && refusal && !isPageOpen.getSnapshot()) {
      withdraw = reportLateFailure(currentText(saveMessages).lateFailure);
    }
    wasSaving = saving;
  });
  const stopFollowingPage = isPageOpen.subscribe(() => withdraw?.());
  return () => {
    stopFollowingSaves();
    stopFollowingPage();
  };
}
function apply11(ctx) {
  const editor = new ConfigEditor(ctx);
  ctx.effect(() => editor.start());
  ctx.effect(() => reportRefusalsElsewhere(editor));
  addToSlot(ctx, { name: "plugins.bundle.config", key: "dsh-prompt-file-injector" }, () => /* @__PURE__ */ (0, import_jsx_runtime61.jsx)(Page, { editor }));
  for (const name of ["conversation.session.header.utilities", "conversation.hero.options"]) {
    const show = () => addToSlot(ctx, { name, id: "injected-files", order: 10 }, SessionButton);
    ctx.effect(() => ctx.configForms.whileServed([ROW_ID], show));
  }
}
var import_jsx_runtime61, inject11;
var init_inject = __esm({
  "client/inject/index.tsx"() {
    "use strict";
    init_core();
    init_config();
    init_editor();
    init_Page();
    init_SaveProblem();
    init_SessionButton();
    init_styles2();
    import_jsx_runtime61 = require("react/jsx-runtime");
    inject11 = ["slots", "configForms"];
  }
});

// client/guard/nodes.ts
function ungroupRefusedCalls(ctx) {
  const definition = ctx.uiConversation.events.entries().find(({ kind }) => kind === "tool-call");
  if (!definition) return () => {
  };
  const build = definition.buildViewNode;
  definition.buildViewNode = (context) => {
    const node = build.call(definition, context);
    const isMisplaced = node && !node.groupTree && "root" in node.data && wasNotRun(node.data.root);
    return isMisplaced ? { ...node, groupTree: "process" } : node;
  };
  return () => void (definition.buildViewNode = build);
}
var NODE_KIND, NOTICE, LEAVE, NOT_RUN, matchAs, noticeDefinition, wasNotRun;
var init_nodes = __esm({
  "client/guard/nodes.ts"() {
    "use strict";
    NODE_KIND = "pfi-guard";
    NOTICE = "plugin:prompt-file-injector/guard-notice";
    LEAVE = "plugin:prompt-file-injector/guard-leave";
    NOT_RUN = /* @__PURE__ */ new Set(["GUARD_REFUSED", "HOOK_REFUSED", "CALL_REJECTED", "PFI_HELD"]);
    matchAs = (role) => ({ data }) => data.version === 1 ? { id: data.id, role } : null;
    noticeDefinition = {
      kind: NODE_KIND,
      target: "chat",
      match: { [NOTICE]: matchAs("start"), [LEAVE]: matchAs("update") },
      start: (_, { event }) => ({ ...event.data, leaves: {} }),
      update({ state }, { event: { data } }) {
        const leaves = data.names.map((name) => [name, data.isAlways ? "always" : "once"]);
        return { ...state, leaves: { ...state.leaves, ...Object.fromEntries(leaves) } };
      },
      buildViewNode({ key, id, state, start }) {
        if (!state || !start) return null;
        const place2 = { anchorSeq: start.event.seq, location: { kind: "session" }, visibility: "visible" };
        return { key, id, kind: NODE_KIND, target: "chat", ...place2, data: state };
      }
    };
    wasNotRun = (block) => NOT_RUN.has(block?.error?.code ?? "") || Boolean(block?.subCalls?.some(wasNotRun));
  }
});

// client/guard/messages.ts
var rowMessages;
var init_messages9 = __esm({
  "client/guard/messages.ts"() {
    "use strict";
    init_core();
    rowMessages = defineMessages(
      {
        allowOnce: "Allow once",
        allowInChat: "Allow in this chat",
        allowed: { once: "Allowed once", always: "Allowed in this chat" },
        openRule: "Open the rule",
        open: (name) => `Open ${name}`,
        colon: ": ",
        subagent: "Subagent",
        output: "Output of the check",
        detail: "Details"
      },
      {
        allowOnce: "允许一次",
        allowInChat: "在本对话中允许",
        allowed: { once: "已允许一次", always: "已在本对话中允许" },
        openRule: "打开规则",
        open: (name) => `打开 ${name}`,
        colon: "：",
        subagent: "子代理",
        output: "检查的输出",
        detail: "详情"
      }
    );
  }
});

// client/guard/NoticeRow.tsx
function Finding({ finding: { place: place2, code, note }, openFile }) {
  const t = useText(rowMessages);
  const isBlock = code.includes("\n");
  return /* @__PURE__ */ (0, import_jsx_runtime62.jsxs)("li", { children: [
    place2 && /* @__PURE__ */ (0, import_jsx_runtime62.jsx)(
      "button",
      {
        type: "button",
        className: "pfi-notice-link",
        onClick: () => openFile(place2.path, { line: place2.line ?? void 0 }),
        children: place2.label
      }
    ),
    " ",
    place2 && code && /* @__PURE__ */ (0, import_jsx_runtime62.jsx)(Quoted, { children: withoutTerminalCodes(code) }),
    " ",
    /* @__PURE__ */ (0, import_jsx_runtime62.jsx)(WithCode, { text: useText(note) }),
    " ",
    !place2 && code && !isBlock && /* @__PURE__ */ (0, import_jsx_runtime62.jsx)(Quoted, { children: withoutTerminalCodes(code) }),
    isBlock && /* @__PURE__ */ (0, import_jsx_runtime62.jsx)(CodeBlock, { label: t.output, text: code, maxHeight: 160, showsEnd: true })
  ] });
}
function Rule({ rule, leave, openFile }) {
  const t = useText(rowMessages);
  return /* @__PURE__ */ (0, import_jsx_runtime62.jsxs)("div", { className: "pfi-notice-rule", children: [
    /* @__PURE__ */ (0, import_jsx_runtime62.jsx)(
      "button",
      {
        type: "button",
        className: "pfi-notice-link",
        title: rule.path,
        "aria-label": t.open(rule.name),
        onClick: () => openFile(rule.path),
        children: rule.name
      }
    ),
    rule.sentence && t.colon,
    /* @__PURE__ */ (0, import_jsx_runtime62.jsx)(WithCode, { text: rule.sentence }),
    " ",
    typeof leave === "string" && /* @__PURE__ */ (0, import_jsx_runtime62.jsx)(Badge, { tone: "success", children: t.allowed[leave] }),
    rule.findings.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime62.jsx)("ul", { children: rule.findings.map((finding, index) => /* @__PURE__ */ (0, import_jsx_runtime62.jsx)(Finding, { finding, openFile }, index)) })
  ] });
}
function RefusalButtons({ row, sessionId, openFile }) {
  const t = useText(rowMessages);
  const { run, busy, error } = useAction();
  const allow = (isAlways) => run(() => call("guard/allow", { sessionId, refusalId: row.id, isAlways }));
  return /* @__PURE__ */ (0, import_jsx_runtime62.jsxs)(import_jsx_runtime62.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime62.jsxs)(Inline, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime62.jsx)(Button, { size: "sm", disabled: busy, onClick: () => allow(false), children: t.allowOnce }),
      /* @__PURE__ */ (0, import_jsx_runtime62.jsx)(Button, { size: "sm", disabled: busy, onClick: () => allow(true), children: t.allowInChat }),
      row.rules.length === 1 && /* @__PURE__ */ (0, import_jsx_runtime62.jsx)(Button, { size: "sm", variant: "ghost", onClick: () => openFile(row.rules[0].path), children: t.openRule })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime62.jsx)(ErrorBanner, { error })
  ] });
}
function NoticeRow({
  node: { data: row },
  ...props
}) {
  const t = useText(rowMessages);
  const [title, detail] = [useText(row.title), useText(row.detail)];
  const isOpen = row.kind === "refused" && row.rules.some(({ name }) => !Object.hasOwn(row.leaves, name));
  return /* @__PURE__ */ (0, import_jsx_runtime62.jsx)("div", { className: "pfi-notice", "data-kind": row.kind, children: /* @__PURE__ */ (0, import_jsx_runtime62.jsxs)(
    Banner,
    {
      tone: row.kind === "refused" && !isOpen ? "neutral" : TONES7[row.kind],
      title: /* @__PURE__ */ (0, import_jsx_runtime62.jsxs)(import_jsx_runtime62.Fragment, { children: [
        /* @__PURE__ */ (0, import_jsx_runtime62.jsx)(WithCode, { text: title.replace(/[:：]$/, "") }),
        " ",
        row.isOfSubagent && /* @__PURE__ */ (0, import_jsx_runtime62.jsx)(Badge, { children: t.subagent })
      ] }),
      children: [
        row.rules.map((rule) => /* @__PURE__ */ (0, import_jsx_runtime62.jsx)(Rule, { rule, leave: row.leaves[rule.name], openFile: props.openFile }, rule.path)),
        detail && /* @__PURE__ */ (0, import_jsx_runtime62.jsx)(CodeBlock, { label: t.detail, text: detail, maxHeight: 160 }),
        isOpen && /* @__PURE__ */ (0, import_jsx_runtime62.jsx)(RefusalButtons, { row, ...props })
      ]
    }
  ) });
}
var import_jsx_runtime62, TONES7;
var init_NoticeRow = __esm({
  "client/guard/NoticeRow.tsx"() {
    "use strict";
    init_core();
    init_ui();
    init_messages9();
    import_jsx_runtime62 = require("react/jsx-runtime");
    TONES7 = {
      refused: "warning",
      continued: "info",
      mended: "success",
      allowed: "neutral",
      rejected: "neutral",
      verified: "success",
      warned: "warning",
      left: "danger",
      problem: "danger"
    };
  }
});

// client/guard/notice.css
var init_notice = __esm({
  "client/guard/notice.css"() {
  }
});

// client/guard/index.tsx
var guard_exports = {};
__export(guard_exports, {
  apply: () => apply12,
  inject: () => inject12
});
function apply12(ctx) {
  addToSlot(ctx, { name: "conversation.chat.node", key: NODE_KIND }, NoticeRow);
  ctx.slots.inject("conversation.chat.node", () => {
    const disposers = [ungroupRefusedCalls(ctx), ctx.uiConversation.events.register(noticeDefinition)];
    return () => disposers.forEach((dispose) => dispose());
  });
}
var inject12;
var init_guard = __esm({
  "client/guard/index.tsx"() {
    "use strict";
    init_core();
    init_nodes();
    init_NoticeRow();
    init_notice();
    inject12 = ["slots", "uiConversation"];
  }
});

// shim/draft/names.js
var SESSION_PREFIX;
var init_names = __esm({
  "shim/draft/names.js"() {
    "use strict";
    SESSION_PREFIX = "session-rule-draft-";
  }
});

// client/confined/index.tsx
function addStartCommand(ctx, { command, sessionPrefix, messages: messages16 }) {
  const open = (sessionId) => void openSession(ctx, sessionId).catch((error) => logFailure(`opening the session of /${command}`, error));
  function startedSession(outcome) {
    const id = outcome?.text?.replace(/^Started /, "");
    return outcome?.kind === "success" && id?.startsWith(sessionPrefix) ? id : void 0;
  }
  function StartRow(row) {
    const t = useText(messages16);
    if (!row.node.outcome && t.starting) return /* @__PURE__ */ (0, import_jsx_runtime63.jsx)(Note, { children: t.starting });
    const sessionId = startedSession(row.node.outcome);
    if (!sessionId) return /* @__PURE__ */ (0, import_jsx_runtime63.jsx)(CommandRow, { ...row });
    return /* @__PURE__ */ (0, import_jsx_runtime63.jsxs)(Inline, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime63.jsx)(Note, { children: t.started }),
      /* @__PURE__ */ (0, import_jsx_runtime63.jsx)(Button, { size: "sm", onClick: () => open(sessionId), children: t.open })
    ] });
  }
  const disposers = [
    addToSlot(ctx, { name: "conversation.chat.commandview", key: command }, StartRow),
    // Fires only in the tab where the command was typed.
    ctx.on("command/executed", (_from, name, result) => {
      const started = name === command && startedSession(result);
      if (started) open(started);
    })
  ];
  return () => disposers.forEach((dispose) => dispose());
}
function addBelowLastAnswer(ctx, { id, sessionPrefix }, View) {
  function Tail(props) {
    const { sessionId, turn, useChat } = props;
    const isLast = useChat((chat) => chat.timeline.turnOrder.at(-1) === turn.turn);
    return isLast && sessionId.startsWith(sessionPrefix) ? /* @__PURE__ */ (0, import_jsx_runtime63.jsx)(View, { ...props }) : null;
  }
  return addToSlot(ctx, { name: "conversation.chat.turnTail", id }, Tail);
}
var import_jsx_runtime63;
var init_confined = __esm({
  "client/confined/index.tsx"() {
    "use strict";
    init_core();
    init_feature();
    init_ui();
    import_jsx_runtime63 = require("react/jsx-runtime");
  }
});

// client/draft/messages.ts
var messages11;
var init_messages10 = __esm({
  "client/draft/messages.ts"() {
    "use strict";
    init_core();
    messages11 = defineMessages(
      {
        started: "Guards are drafted in a session of their own.",
        open: "Open",
        drafts: "Drafted guards",
        card: (name) => `Drafted guard ${name}`,
        states: { open: "Waits for you", approved: "Approved", declined: "Declined" },
        edited: "Edited by you",
        fromChat: "From your chat",
        toWrite: { header: "Approval adds these keys to the header of", file: "Approval writes the new file" },
        written: { header: "These keys were added to the header of", file: "Written to" },
        guardOf: (name) => `The guard ${name}`,
        evidence: "Evidence",
        holds: "It holds from the next call, also in chats that are open.",
        approve: "Approve",
        edit: "Edit",
        decline: "Decline",
        reopen: "Reopen",
        proveAgain: "Prove it again",
        editing: (name) => `Edit ${name}`,
        rule: "Rule",
        saveAndProve: "Prove it",
        editHint: "Your text is proved again, and nothing is written until you approve it.",
        headerHint: "If you change its files, its branches or the text below the header, it gets a file of its own."
      },
      {
        started: "守卫在单独的会话中起草。",
        open: "打开",
        drafts: "守卫草稿",
        card: (name) => `守卫草稿 ${name}`,
        states: { open: "等你决定", approved: "已批准", declined: "已拒绝" },
        edited: "你已编辑",
        fromChat: "来自你的对话",
        toWrite: { header: "批准后，这些键会加入此文件的文件头：", file: "批准后会写入新文件" },
        written: { header: "这些键已加入此文件的文件头：", file: "已写入" },
        guardOf: (name) => `守卫 ${name}`,
        evidence: "证据",
        holds: "从下一次调用起生效，已打开的对话也一样。",
        approve: "批准",
        edit: "编辑",
        decline: "拒绝",
        reopen: "重新打开",
        proveAgain: "重新验证",
        editing: (name) => `编辑 ${name}`,
        rule: "规则",
        saveAndProve: "验证",
        editHint: "你的文本会重新验证；在你批准之前，不会写入任何内容。",
        headerHint: "如果改动它的文件、分支或文件头下方的正文，它会写入单独的文件。"
      }
    );
  }
});

// client/draft/Cards.tsx
function Cards({ sessionId, openFile }) {
  const t = useText(messages11);
  const source = useCall("draft/list", { sessionId });
  const { data, error, reload } = source;
  usePolling(source, data?.cards.some(({ state }) => state !== "approved") ? POLL_MS : void 0);
  const [decidedOn, setDecidedOn] = (0, import_react41.useState)();
  const afterDecision = () => {
    setDecidedOn(data);
    reload();
  };
  (0, import_react41.useEffect)(() => choicesMade.subscribe(reload), [reload]);
  if (!data?.cards.length) return /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(ErrorBanner, { error, title: t.drafts, onRetry: reload });
  return /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(Stack, { className: "pfi-drafts", children: data.cards.map((card) => /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(
    Card,
    {
      card,
      isLoading: data === decidedOn,
      decide: (decision) => call("draft/decide", { sessionId, digest: card.digest, decision }).finally(afterDecision),
      openFile: (path, options) => openFile(`${data.root}/${path}`, options)
    },
    card.name
  )) });
}
function Card({ card, isLoading, decide, openFile }) {
  const t = useText(messages11);
  const { place: place2, path, state } = card;
  const link = (file, line) => /* @__PURE__ */ (0, import_jsx_runtime64.jsx)("button", { type: "button", className: "pfi-notice-link", onClick: () => openFile(file, { line }), children: line ? `${file}:${line}` : file });
  const destination = t[state === "approved" ? "written" : "toWrite"][card.isInHeader ? "header" : "file"];
  return /* @__PURE__ */ (0, import_jsx_runtime64.jsxs)(Stack, { className: "pfi-draft-card", role: "group", "aria-label": t.card(card.name), gap: 8, children: [
    /* @__PURE__ */ (0, import_jsx_runtime64.jsxs)(Inline, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime64.jsx)("strong", { children: card.name }),
      card.isEdited && /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(Badge, { children: t.edited }),
      /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(Badge, { tone: card.obstacle ? "warning" : TONES8[state], children: t.states[state] })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime64.jsxs)("blockquote", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(WithCode, { text: card.sentence }),
      /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(Note, { children: place2 ? link(place2.path, place2.line) : t.fromChat })
    ] }),
    state !== "declined" && /* @__PURE__ */ (0, import_jsx_runtime64.jsxs)(import_jsx_runtime64.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime64.jsxs)(Note, { children: [
        destination,
        " ",
        state === "approved" || card.isInHeader ? link(path) : path
      ] }),
      /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(CodeBlock, { label: t.guardOf(card.name), text: card.added }),
      /* @__PURE__ */ (0, import_jsx_runtime64.jsx)("ul", { className: "pfi-draft-evidence", "aria-label": t.evidence, children: card.evidence.map((evidence, index) => /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(EvidenceItem, { evidence }, index)) })
    ] }),
    state === "approved" ? /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(Banner, { tone: card.obstacle ? "warning" : "success", children: card.obstacle ?? t.holds }) : /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(Actions, { card, isLoading, decide })
  ] });
}
function EvidenceItem({ evidence: { isWarning, text, examples } }) {
  const language2 = useLanguage();
  return /* @__PURE__ */ (0, import_jsx_runtime64.jsxs)("li", { "data-warning": isWarning || void 0, children: [
    /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(Icon, { name: isWarning ? "warning" : "info", size: 14 }),
    /* @__PURE__ */ (0, import_jsx_runtime64.jsxs)("div", { children: [
      /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(WithCode, { text: text[language2] }),
      examples.map((example, index) => /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(Note, { children: example[language2] }, index))
    ] })
  ] });
}
function Actions({ card, isLoading, decide }) {
  const t = useText(messages11);
  const { run, busy, error } = useAction();
  const [edited, setEdited] = (0, import_react41.useState)();
  const button = (label, decision) => /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(
    Button,
    {
      size: "sm",
      variant: decision.kind === "approve" ? "primary" : "outline",
      disabled: busy || isLoading,
      onClick: () => run(() => decide(decision)),
      children: label
    }
  );
  const proveAgain = { kind: "revise", text: card.text };
  const isConflict = error instanceof CallError && error.code === "conflict";
  return /* @__PURE__ */ (0, import_jsx_runtime64.jsxs)(import_jsx_runtime64.Fragment, { children: [
    isConflict ? /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(Banner, { scrollTo: true, tone: "warning", actions: button(t.proveAgain, proveAgain), children: error.message }) : /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(ErrorBanner, { error }),
    card.state === "declined" ? /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(Inline, { children: button(t.reopen, proveAgain) }) : /* @__PURE__ */ (0, import_jsx_runtime64.jsxs)(Inline, { children: [
      button(t.approve, { kind: "approve" }),
      /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(Button, { size: "sm", disabled: busy, onClick: () => setEdited(card.text), children: t.edit }),
      button(t.decline, { kind: "decline" })
    ] }),
    edited !== void 0 && /* @__PURE__ */ (0, import_jsx_runtime64.jsxs)(
      FormDialog,
      {
        title: t.editing(card.name),
        submitLabel: t.saveAndProve,
        width: 720,
        dirty: edited !== card.text,
        canSubmit: edited !== card.text,
        onSubmit: () => decide({ kind: "revise", text: edited }),
        onClose: () => setEdited(void 0),
        children: [
          /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(TextArea, { label: t.rule, mono: true, rows: 16, autoFocus: true, value: edited, onChange: setEdited }),
          /* @__PURE__ */ (0, import_jsx_runtime64.jsx)(Note, { children: card.isInHeader ? `${t.editHint} ${t.headerHint}` : t.editHint })
        ]
      }
    )
  ] });
}
var import_react41, import_jsx_runtime64, POLL_MS, TONES8;
var init_Cards = __esm({
  "client/draft/Cards.tsx"() {
    "use strict";
    import_react41 = require("react");
    init_core();
    init_language();
    init_changes();
    init_ui();
    init_messages10();
    import_jsx_runtime64 = require("react/jsx-runtime");
    POLL_MS = 3e3;
    TONES8 = { open: "info", approved: "success", declined: "neutral" };
  }
});

// client/draft/draft.css
var init_draft = __esm({
  "client/draft/draft.css"() {
  }
});

// client/draft/index.tsx
var draft_exports = {};
__export(draft_exports, {
  apply: () => apply13,
  inject: () => inject13
});
function apply13(ctx) {
  addStartCommand(ctx, { command: "rule", sessionPrefix: SESSION_PREFIX, messages: messages11 });
  addBelowLastAnswer(ctx, { id: "rule-draft", sessionPrefix: SESSION_PREFIX }, Cards);
}
var inject13;
var init_draft2 = __esm({
  "client/draft/index.tsx"() {
    "use strict";
    init_names();
    init_confined();
    init_Cards();
    init_draft();
    init_messages10();
    inject13 = ["slots", "sessions", "uiWorkspace"];
  }
});

// shim/commit/names.js
var ROW, COMMAND, SESSION_PREFIX2, QUESTION_ID;
var init_names2 = __esm({
  "shim/commit/names.js"() {
    "use strict";
    ROW = "commit-agent";
    COMMAND = "plan-commits";
    SESSION_PREFIX2 = "session-git-commit-";
    QUESTION_ID = "commit-plan";
  }
});

// client/commit/api.ts
var init_api4 = __esm({
  "client/commit/api.ts"() {
    "use strict";
    init_names2();
  }
});

// client/commit/messages.ts
var count, messages12;
var init_messages11 = __esm({
  "client/commit/messages.ts"() {
    "use strict";
    init_core();
    count = (amount, noun) => `${amount} ${noun}${amount === 1 ? "" : "s"}`;
    messages12 = defineMessages(
      {
        language: "en",
        start: "Plan commits",
        startFailed: "No commit session was started",
        starting: "Starting a commit session…",
        started: "Commit session started",
        open: "Open",
        title: "Commit plan",
        about: (revision, commits, branch) => `Revision ${revision} · ${count(commits, "commit")} on ${branch ?? "a detached HEAD"}`,
        states: {
          proposed: "Not approved yet",
          approved: "Approved",
          declined: "Changes requested",
          rejected: "Declined",
          superseded: "Replaced",
          stale: "Out of date",
          running: "Committing…",
          completed: "Committed",
          failed: "Failed",
          cancelled: "Cancelled",
          interrupted: "Interrupted"
        },
        stopped: (made, planned) => `${made} of ${count(planned, "commit")} made. Nothing was undone.`,
        stale: "The repository has changed since this revision, so none of its commits were made.",
        secrets: "These files look like secrets, and are in the plan",
        notMade: "Not committed",
        restDeclined: "The rest was declined",
        toldModel: "The call failed. The model was told:",
        differs: "Not as planned",
        approvedButNotRun: "Approved, but not run",
        committedDifferently: "Committed, not as planned",
        paused: "Stopped after a hook’s changes",
        problem: "Why it stopped",
        changedByHook: "Changed by a hook",
        hookChanges: (files) => `What a hook changed: ${count(files, "file")}`,
        rewritten: "A hook rewrote the message. Show the planned one",
        earlierCommits: (commits) => `Earlier revisions made ${count(commits, "commit")}`,
        environment: (label) => `Environment for git hooks: ${label}`,
        review: "Review and commit",
        goOn: (left) => `Go on with ${count(left, "commit")}`,
        decline: "Decline",
        editMessage: (commit) => `Edit the message of commit ${commit}`,
        message: "Commit message",
        editHint: "This makes a new revision, which you then approve. The model is not called.",
        saveAndReview: "Save and review",
        files: (files) => count(files, "file"),
        kinds: { added: "new", deleted: "deleted", modified: "", renamed: "renamed" },
        keptOut: "A hook staged what the plan leaves uncommitted, and that was undone",
        excluded: (files) => `Left uncommitted: ${count(files, "file")}`,
        showMore: (left) => `Show more (${left} left)`,
        withheld: "This file looks like a secret, so its content is not shown.",
        tooLarge: "Too large to show.",
        binary: "A binary file, or one over 2 MiB.",
        noLines: "No lines change.",
        openInSidebar: "Open in the sidebar",
        steps: { publish: "Publish commit plan", review: "Review commit plan", execute: "Make commits" },
        promptLanguage: "Language",
        promptLanguageHint: "Of a new commit session’s instructions and reviews.",
        followUi: "Same as dsh",
        provider: "Provider",
        model: "Model",
        modelHint: "For new commit sessions. Leave it empty for dsh’s default."
      },
      {
        language: "zh",
        start: "规划提交",
        startFailed: "未能开始提交会话",
        starting: "正在开始提交会话…",
        started: "已开始提交会话",
        open: "打开",
        title: "提交计划",
        about: (revision, commits, branch) => `第 ${revision} 版 · ${branch ?? "游离的 HEAD"} 上的 ${commits} 个提交`,
        states: {
          proposed: "尚未批准",
          approved: "已批准",
          declined: "已要求修改",
          rejected: "已拒绝",
          superseded: "已被取代",
          stale: "已过期",
          running: "正在提交…",
          completed: "已提交",
          failed: "失败",
          cancelled: "已取消",
          interrupted: "已中断"
        },
        stopped: (made, planned) => `${planned} 个提交中已完成 ${made} 个，未撤销任何内容。`,
        stale: "仓库在此版本之后已有变化，因此其中的提交均未创建。",
        secrets: "计划包含以下疑似机密的文件",
        notMade: "未提交",
        restDeclined: "其余提交已拒绝",
        toldModel: "这次调用失败了。模型收到的说明：",
        differs: "与计划不符",
        approvedButNotRun: "已批准，但未执行",
        committedDifferently: "已提交，但与计划不符",
        paused: "因钩子的修改而停止",
        problem: "停止的原因",
        changedByHook: "被钩子修改",
        hookChanges: (files) => `钩子的修改：${files} 个文件`,
        rewritten: "钩子改写了提交信息。查看原计划的信息",
        earlierCommits: (commits) => `之前的版本已创建 ${commits} 个提交`,
        environment: (label) => `git 钩子的环境：${label}`,
        review: "审阅并提交",
        goOn: (left) => `继续剩余的 ${left} 个提交`,
        decline: "拒绝",
        editMessage: (commit) => `编辑第 ${commit} 个提交的信息`,
        message: "提交信息",
        editHint: "这会生成一个新版本，随后由你批准。不会调用模型。",
        saveAndReview: "保存并审阅",
        files: (files) => `${files} 个文件`,
        kinds: { added: "新增", deleted: "删除", modified: "", renamed: "重命名" },
        keptOut: "钩子暂存了计划不提交的内容，已撤销",
        excluded: (files) => `不提交：${files} 个文件`,
        showMore: (left) => `显示更多（剩余 ${left}）`,
        withheld: "此文件疑似机密，不显示其内容。",
        tooLarge: "过大，无法显示。",
        binary: "二进制文件，或超过 2 MiB 的文件。",
        noLines: "没有行发生变化。",
        openInSidebar: "在侧栏中打开",
        steps: { publish: "发布提交计划", review: "审阅提交计划", execute: "创建提交" },
        promptLanguage: "语言",
        promptLanguageHint: "新提交会话的指令和审阅文档所用的语言。",
        followUi: "跟随 dsh",
        provider: "提供方",
        model: "模型",
        modelHint: "用于新的提交会话。留空则使用 dsh 的默认值。"
      }
    );
  }
});

// client/commit/actions.tsx
async function changePlan(request) {
  await request.finally(() => planChanges.set(planChanges.getSnapshot() + 1));
}
function NextStep({ sessionId, plan }) {
  const t = useText(messages12);
  const { run, busy, error } = useAction();
  const resume = () => run(() => changePlan(call("commit/resume", { sessionId })));
  const decline = () => run(() => changePlan(call("commit/decline", { sessionId, revision: plan.revision })));
  const left = plan.commits.filter((commit) => !commit.id).length;
  return /* @__PURE__ */ (0, import_jsx_runtime65.jsxs)(import_jsx_runtime65.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime65.jsx)(ErrorBanner, { error }),
    /* @__PURE__ */ (0, import_jsx_runtime65.jsxs)(Inline, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime65.jsx)(Button, { size: "sm", variant: "primary", disabled: busy, onClick: resume, children: plan.nextStep === "review" ? t.review : t.goOn(left) }),
      /* @__PURE__ */ (0, import_jsx_runtime65.jsx)(Button, { size: "sm", disabled: busy, onClick: decline, children: t.decline })
    ] })
  ] });
}
function DeclineInReview({ sessionId, review }) {
  const t = useText(messages12);
  const { run, busy, error } = useAction();
  if (review.id !== QUESTION_ID) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime65.jsxs)(import_jsx_runtime65.Fragment, { children: [
    error && /* @__PURE__ */ (0, import_jsx_runtime65.jsx)(Note, { tone: "danger", children: error.message }),
    /* @__PURE__ */ (0, import_jsx_runtime65.jsx)(
      Button,
      {
        size: "sm",
        className: "pfi-commit-decline",
        disabled: busy,
        onClick: () => run(() => changePlan(call("commit/decline", { sessionId }))),
        children: t.decline
      }
    )
  ] });
}
function EditMessage({ address, message }) {
  const t = useText(messages12);
  const [draft, setDraft] = (0, import_react42.useState)();
  const title = t.editMessage(address.commit);
  return /* @__PURE__ */ (0, import_jsx_runtime65.jsxs)(import_jsx_runtime65.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime65.jsx)(IconButton, { icon: "edit", label: title, onClick: () => setDraft(message) }),
    draft !== void 0 && /* @__PURE__ */ (0, import_jsx_runtime65.jsxs)(
      FormDialog,
      {
        title,
        submitLabel: t.saveAndReview,
        width: 640,
        dirty: draft !== message,
        canSubmit: draft !== message,
        onSubmit: () => changePlan(call("commit/reword", { ...address, message: draft })),
        onClose: () => setDraft(void 0),
        children: [
          /* @__PURE__ */ (0, import_jsx_runtime65.jsx)(TextArea, { label: t.message, mono: true, rows: 8, autoFocus: true, value: draft, onChange: setDraft }),
          /* @__PURE__ */ (0, import_jsx_runtime65.jsx)(Note, { children: t.editHint })
        ]
      }
    )
  ] });
}
var import_react42, import_jsx_runtime65, planChanges;
var init_actions = __esm({
  "client/commit/actions.tsx"() {
    "use strict";
    import_react42 = require("react");
    init_core();
    init_ui();
    init_api4();
    init_messages11();
    import_jsx_runtime65 = require("react/jsx-runtime");
    planChanges = new Store(0);
  }
});

// client/commit/commit.css
var init_commit = __esm({
  "client/commit/commit.css"() {
  }
});

// client/commit/start.tsx
async function startSession(ctx, request) {
  await openSession(ctx, (await call("commit/start", request)).sessionId);
}
function StartButton({ ctx, sessionId }) {
  const t = useText(messages12);
  const action = useAction();
  const hello = useCall("commit/hello", { language: t.language });
  if (hello.error || !sessionId || sessionId.startsWith(SESSION_PREFIX2)) return null;
  const start = () => action.run(() => startSession(ctx, { sessionId }));
  return /* @__PURE__ */ (0, import_jsx_runtime66.jsxs)(import_jsx_runtime66.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime66.jsx)(IconButton, { icon: "commit", label: t.start, disabled: action.busy, onClick: start }),
    action.error && /* @__PURE__ */ (0, import_jsx_runtime66.jsx)(Dialog, { title: t.startFailed, width: 460, onClose: action.clearError, children: /* @__PURE__ */ (0, import_jsx_runtime66.jsx)(ErrorBanner, { error: action.error }) })
  ] });
}
var import_jsx_runtime66;
var init_start = __esm({
  "client/commit/start.tsx"() {
    "use strict";
    init_core();
    init_ui();
    init_api4();
    init_messages11();
    import_jsx_runtime66 = require("react/jsx-runtime");
  }
});

// client/commit/sidebar.tsx
function offerDiffViewer({ betterSidebar }) {
  if (betterSidebar.features?.includes("planDiff")) {
    diffViewer.set(
      (diff) => betterSidebar.openTab({ type: "diff", id: diff.id, title: diff.title, diff: { kind: "proposed", ...diff } })
    );
  }
  return () => diffViewer.set(void 0);
}
function offerAction(ctx) {
  function Action({ scope, repoRoot, worktree }) {
    const t = useText(messages12);
    const action = useAction();
    const start = () => action.run(() => startSession(ctx, { sessionId: scope.sessionId, cwd: worktree ?? repoRoot }));
    return /* @__PURE__ */ (0, import_jsx_runtime67.jsxs)(import_jsx_runtime67.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime67.jsx)(Button, { role: "menuitem", size: "sm", variant: "ghost", icon: "commit", disabled: action.busy, onClick: start, children: t.start }),
      action.error && /* @__PURE__ */ (0, import_jsx_runtime67.jsx)(Note, { tone: "danger", children: action.error.message })
    ] });
  }
  const id = "dsh-prompt-file-injector:plan-commits";
  return ctx.betterSidebar.registerGitCommitAction?.({ id, component: Action }) ?? (() => {
  });
}
var import_jsx_runtime67, diffViewer;
var init_sidebar = __esm({
  "client/commit/sidebar.tsx"() {
    "use strict";
    init_core();
    init_ui();
    init_messages11();
    init_start();
    import_jsx_runtime67 = require("react/jsx-runtime");
    diffViewer = new Store(void 0);
  }
});

// client/commit/Diff.tsx
function useSome(items, step) {
  const t = useText(messages12);
  const [shown, setShown] = (0, import_react43.useState)(step);
  const more = items.length > shown && /* @__PURE__ */ (0, import_jsx_runtime68.jsx)(Button, { size: "sm", variant: "ghost", onClick: () => setShown(shown * 2), children: t.showMore(items.length - shown) });
  return [items.slice(0, shown), more];
}
function LineCounts({ files }) {
  const added = files.reduce((sum, file) => sum + file.added, 0);
  const removed = files.reduce((sum, file) => sum + file.removed, 0);
  return /* @__PURE__ */ (0, import_jsx_runtime68.jsxs)("span", { className: "pfi-commit-counts", children: [
    added > 0 && /* @__PURE__ */ (0, import_jsx_runtime68.jsxs)("ins", { children: [
      "+",
      added
    ] }),
    removed > 0 && /* @__PURE__ */ (0, import_jsx_runtime68.jsxs)("del", { children: [
      "−",
      removed
    ] })
  ] });
}
function Lines({ path, patch }) {
  const all = (0, import_react43.useMemo)(() => patch.slice(patch.indexOf("\n@@") + 1, -1).split("\n"), [patch]);
  const [lines, more] = useSome(all, LINES_AT_ONCE);
  return /* @__PURE__ */ (0, import_jsx_runtime68.jsxs)(import_jsx_runtime68.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime68.jsx)("pre", { className: "pfi-mono pfi-code-block pfi-commit-diff", role: "region", "aria-label": path, tabIndex: 0, children: lines.map((line, index) => /* @__PURE__ */ (0, import_jsx_runtime68.jsx)("div", { "data-sign": line[0], children: line }, index)) }),
    more
  ] });
}
function FileDiff({ file, patch, isOpen }) {
  const t = useText(messages12);
  const title = /* @__PURE__ */ (0, import_jsx_runtime68.jsxs)(import_jsx_runtime68.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime68.jsx)(Code, { children: file.oldPath ? `${file.oldPath} → ${file.path}` : file.path }),
    t.kinds[file.kind] && /* @__PURE__ */ (0, import_jsx_runtime68.jsx)(Badge, { children: t.kinds[file.kind] }),
    file.modeChange && /* @__PURE__ */ (0, import_jsx_runtime68.jsx)(Badge, { children: file.modeChange.replace("->", "→") }),
    /* @__PURE__ */ (0, import_jsx_runtime68.jsx)(LineCounts, { files: [file] })
  ] });
  const withoutPatch = file.secret ? t.withheld : t.tooLarge;
  const withoutLines = file.binary ? t.binary : t.noLines;
  return /* @__PURE__ */ (0, import_jsx_runtime68.jsx)(Fold, { title, defaultOpen: isOpen, children: patch && file.added + file.removed > 0 ? /* @__PURE__ */ (0, import_jsx_runtime68.jsx)(Lines, { path: file.path, patch }) : /* @__PURE__ */ (0, import_jsx_runtime68.jsx)(Note, { children: patch ? withoutLines : withoutPatch }) });
}
function CommitDiff({ address, byHooks = false, subject, root }) {
  const t = useText(messages12);
  const common = useText(messages2);
  const openInSidebar = useStore(diffViewer);
  const { data, error, loading, reload } = useCall("commit/diff", { ...address, byHooks });
  const all = data?.files ?? [];
  const [files, more] = useSome(all, FILES_AT_ONCE);
  const forSidebar = () => ({
    id: `${address.sessionId}:${address.revision}:${address.commit}${byHooks ? ":hooks" : ""}`,
    title: subject,
    patch: all.map(({ patch }) => patch ?? "").join(""),
    truncated: all.some(({ patch }) => !patch),
    worktree: root
  });
  return /* @__PURE__ */ (0, import_jsx_runtime68.jsxs)("div", { className: "pfi-commit-files", children: [
    loading && /* @__PURE__ */ (0, import_jsx_runtime68.jsx)(Note, { children: common.loading }),
    /* @__PURE__ */ (0, import_jsx_runtime68.jsx)(ErrorBanner, { error, onRetry: reload }),
    files.map((shown) => /* @__PURE__ */ (0, import_jsx_runtime68.jsx)(FileDiff, { ...shown, isOpen: all.length <= FEW_FILES }, shown.file.path)),
    more,
    data && openInSidebar && /* @__PURE__ */ (0, import_jsx_runtime68.jsx)(Button, { size: "sm", onClick: () => openInSidebar(forSidebar()), children: t.openInSidebar })
  ] });
}
var import_react43, import_jsx_runtime68, FILES_AT_ONCE, LINES_AT_ONCE, FEW_FILES;
var init_Diff = __esm({
  "client/commit/Diff.tsx"() {
    "use strict";
    import_react43 = require("react");
    init_core();
    init_ui();
    init_messages11();
    init_sidebar();
    import_jsx_runtime68 = require("react/jsx-runtime");
    FILES_AT_ONCE = 100;
    LINES_AT_ONCE = 500;
    FEW_FILES = 5;
  }
});

// client/commit/PlanCard.tsx
function PlanCard({ sessionId, revision, readOnly = false }) {
  const t = useText(messages12);
  const source = useCall("commit/plan", { sessionId, revision });
  const { data, error, reload } = source;
  const { plan, isActive = false, failure } = data ?? {};
  const isMoving = isActive && plan?.state !== "superseded" || plan?.state === "running";
  usePolling(source, isMoving ? POLL_MS2.active : plan?.nextStep ? POLL_MS2.waiting : void 0);
  (0, import_react44.useEffect)(() => planChanges.subscribe(reload), [reload]);
  if (!plan) return /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(ErrorBanner, { error, title: t.title, onRetry: reload });
  return /* @__PURE__ */ (0, import_jsx_runtime69.jsxs)(Stack, { className: "pfi-commit-card", role: "group", "aria-label": t.title, gap: 8, children: [
    /* @__PURE__ */ (0, import_jsx_runtime69.jsxs)(Inline, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime69.jsx)("strong", { children: t.title }),
      /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(StateBadge, { plan, isActive })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Note, { children: t.about(plan.revision, plan.commits.length, plan.branch) }),
    /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Warnings2, { plan }),
    /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(EarlierCommits, { plan }),
    /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(List, { children: plan.commits.map((commit, index) => /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(
      CommitRow,
      {
        address: { sessionId, revision: plan.revision, commit: index + 1 },
        plan,
        commit,
        canEdit: !readOnly && plan.nextStep === "review"
      },
      `${plan.revision}:${index}`
    )) }),
    /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Exclusions, { plan }),
    plan.environment && /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Note, { children: t.environment(plan.environment) }),
    !readOnly && failure && /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Banner, { tone: "danger", children: withPathsFrom(plan.root, failure) }),
    !readOnly && !isActive && plan.nextStep && /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(NextStep, { sessionId, plan })
  ] });
}
function StateBadge({ plan, isActive }) {
  const t = useText(messages12);
  if (plan.state === "approved" && !isActive) return /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Badge, { tone: "warning", children: t.approvedButNotRun });
  if (plan.state === "rejected" && plan.commits[0]?.id) return /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Badge, { children: t.restDeclined });
  if (plan.state === "failed" && isAllMade(plan)) return /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Badge, { tone: "warning", children: t.committedDifferently });
  if (plan.state === "failed" && plan.stoppedByFormatter) return /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Badge, { tone: "warning", children: t.paused });
  return /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Badge, { tone: TONES9[plan.state], children: t.states[plan.state] });
}
function Warnings2({ plan }) {
  const t = useText(messages12);
  const { state, problem, commits, secrets } = plan;
  const [cause, ...output] = problem?.split("\n") ?? [];
  const made = commits.filter((commit) => commit.id).length;
  return /* @__PURE__ */ (0, import_jsx_runtime69.jsxs)(import_jsx_runtime69.Fragment, { children: [
    (state === "stale" || STOPPED.includes(state)) && /* @__PURE__ */ (0, import_jsx_runtime69.jsxs)(
      Banner,
      {
        tone: plan.stoppedByFormatter || isAllMade(plan) ? "warning" : TONES9[state],
        title: state === "stale" ? t.stale : t.stopped(made, commits.length),
        children: [
          cause,
          output.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(CodeBlock, { label: t.problem, text: output.join("\n"), maxHeight: 240, showsEnd: true })
        ]
      }
    ),
    plan.keptOut.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Banner, { tone: "warning", title: t.keptOut, children: plan.keptOut.join(", ") }),
    secrets.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Banner, { tone: "warning", title: t.secrets, children: secrets.join(", ") })
  ] });
}
function EarlierCommits({ plan: { earlierCommits } }) {
  const t = useText(messages12);
  if (!earlierCommits.length) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Fold, { title: t.earlierCommits(earlierCommits.length), children: /* @__PURE__ */ (0, import_jsx_runtime69.jsx)("div", { className: "pfi-commit-files", children: earlierCommits.map(({ id, subject }) => /* @__PURE__ */ (0, import_jsx_runtime69.jsxs)("div", { className: "pfi-commit-body", children: [
    /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Code, { children: shortId(id) }),
    " ",
    subject
  ] }, id)) }) });
}
function CommitRow({ address, plan, commit, canEdit }) {
  const t = useText(messages12);
  const [subject = "", ...rest] = commit.message.split("\n");
  const body = rest.join("\n").trim();
  const hookChanges = commit.changedByHooks.length;
  const actions = /* @__PURE__ */ (0, import_jsx_runtime69.jsxs)(import_jsx_runtime69.Fragment, { children: [
    commit.differs && /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Badge, { tone: "warning", children: hookChanges ? t.changedByHook : t.differs }),
    commit.id && /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Badge, { tone: "success", title: commit.id, children: /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Code, { children: shortId(commit.id) }) }),
    !commit.id && [...STOPPED, "rejected"].includes(plan.state) && /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Badge, { children: t.notMade }),
    canEdit && /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(EditMessage, { address, message: commit.message })
  ] });
  const filesTitle = /* @__PURE__ */ (0, import_jsx_runtime69.jsxs)(import_jsx_runtime69.Fragment, { children: [
    t.files(commit.files.length),
    /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(LineCounts, { files: commit.files })
  ] });
  return /* @__PURE__ */ (0, import_jsx_runtime69.jsxs)(ListRow, { title: `${address.commit}. ${subject}`, description: commit.rationale, actions, children: [
    body && /* @__PURE__ */ (0, import_jsx_runtime69.jsx)("div", { className: "pfi-commit-body", children: body }),
    commit.plannedMessage && /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Fold, { title: t.rewritten, children: /* @__PURE__ */ (0, import_jsx_runtime69.jsx)("div", { className: "pfi-commit-files pfi-commit-body", children: commit.plannedMessage }) }),
    /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Fold, { title: filesTitle, children: /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(CommitDiff, { address, subject, root: plan.root }) }),
    hookChanges > 0 && /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Fold, { title: t.hookChanges(hookChanges), defaultOpen: STOPPED.includes(plan.state), children: /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(CommitDiff, { address, byHooks: true, subject, root: plan.root }) })
  ] });
}
function Exclusions({ plan: { excluded } }) {
  const t = useText(messages12);
  if (!excluded.length) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Fold, { title: t.excluded(new Set(excluded.flatMap(({ paths }) => paths)).size), children: excluded.map(({ paths, reason }, index) => /* @__PURE__ */ (0, import_jsx_runtime69.jsxs)("div", { className: "pfi-commit-files", children: [
    /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Code, { children: paths.join(", ") }),
    /* @__PURE__ */ (0, import_jsx_runtime69.jsx)(Note, { children: reason })
  ] }, index)) });
}
var import_react44, import_jsx_runtime69, POLL_MS2, STOPPED, TONES9, isAllMade, shortId;
var init_PlanCard = __esm({
  "client/commit/PlanCard.tsx"() {
    "use strict";
    import_react44 = require("react");
    init_core();
    init_ui();
    init_ui();
    init_actions();
    init_Diff();
    init_messages11();
    import_jsx_runtime69 = require("react/jsx-runtime");
    POLL_MS2 = { active: 1e3, waiting: 3e3 };
    STOPPED = ["failed", "cancelled", "interrupted"];
    TONES9 = {
      proposed: "info",
      approved: "info",
      declined: "warning",
      rejected: "neutral",
      superseded: "neutral",
      stale: "warning",
      running: "info",
      completed: "success",
      failed: "danger",
      cancelled: "warning",
      interrupted: "warning"
    };
    isAllMade = (plan) => plan.commits.every((commit) => commit.id);
    shortId = (id) => id.slice(0, 10);
  }
});

// client/commit/Settings.tsx
function Settings({ ctx, view, form }) {
  const t = useText(messages12);
  const action = useAction();
  if (view !== "page" || !form?.state.value) return null;
  const { value: config, writable } = form.state;
  const save2 = (path, value) => action.run(async () => {
    const operation = value ? { op: "set", path, value } : { op: "unset", path };
    const answer = await ctx.remote.settings.mutate(ROW, [operation], void 0);
    if (!answer.ok) throw new Error(answer.error.message);
  });
  const languages = [
    { value: "follow-ui", label: t.followUi },
    { value: "en", label: "English" },
    { value: "zh", label: "中文" }
  ];
  return /* @__PURE__ */ (0, import_jsx_runtime70.jsxs)("div", { className: "pfi-commit-settings", children: [
    /* @__PURE__ */ (0, import_jsx_runtime70.jsx)(ErrorBanner, { error: action.error }),
    /* @__PURE__ */ (0, import_jsx_runtime70.jsx)(SettingRow, { label: t.promptLanguage, hint: t.promptLanguageHint, children: /* @__PURE__ */ (0, import_jsx_runtime70.jsx)(
      Select,
      {
        label: t.promptLanguage,
        value: config.promptLanguage ?? "follow-ui",
        options: languages,
        disabled: !writable,
        onChange: (value) => save2(["promptLanguage"], value)
      }
    ) }),
    ["provider", "model"].map((field) => /* @__PURE__ */ (0, import_jsx_runtime70.jsx)(SettingRow, { label: t[field], hint: t.modelHint, children: /* @__PURE__ */ (0, import_jsx_runtime70.jsx)("div", { className: "pfi-commit-setting", children: /* @__PURE__ */ (0, import_jsx_runtime70.jsx)(
      DraftField,
      {
        mono: true,
        label: t[field],
        value: config.defaultModel?.[field] ?? "",
        disabled: !writable,
        onCommit: (text) => void save2(["defaultModel", field], text.trim())
      }
    ) }) }, field))
  ] });
}
var import_jsx_runtime70;
var init_Settings = __esm({
  "client/commit/Settings.tsx"() {
    "use strict";
    init_core();
    init_ui();
    init_api4();
    init_messages11();
    import_jsx_runtime70 = require("react/jsx-runtime");
  }
});

// client/commit/toolView.tsx
function toolView(step) {
  return function ToolView({ sessionId, phase, block }) {
    const t = useText(messages12);
    const isLive = phase === "start" && step !== "publish";
    const { sessionId: owner = sessionId, revision } = block.meta ?? {};
    return /* @__PURE__ */ (0, import_jsx_runtime71.jsxs)(Fold, { title: t.steps[step], defaultOpen: isLive || block.isError, children: [
      block.isError && /* @__PURE__ */ (0, import_jsx_runtime71.jsx)(Banner, { tone: "neutral", title: t.toldModel, children: block.content?.map(({ text }) => text).join("\n") }),
      (isLive || revision) && /* @__PURE__ */ (0, import_jsx_runtime71.jsx)(PlanCard, { sessionId: owner, revision, readOnly: !isLive })
    ] }, phase);
  };
}
var import_jsx_runtime71;
var init_toolView = __esm({
  "client/commit/toolView.tsx"() {
    "use strict";
    init_core();
    init_ui();
    init_messages11();
    init_PlanCard();
    import_jsx_runtime71 = require("react/jsx-runtime");
  }
});

// client/commit/index.tsx
var commit_exports = {};
__export(commit_exports, {
  apply: () => apply14,
  inject: () => inject14
});
function apply14(ctx) {
  function register() {
    const disposers = [
      addToSlot(ctx, { name: "conversation.input.left", id: ROW, order: 60 }, (props) => /* @__PURE__ */ (0, import_jsx_runtime72.jsx)(StartButton, { ctx, sessionId: props.sessionId })),
      addBelowLastAnswer(ctx, { id: ROW, sessionPrefix: SESSION_PREFIX2 }, PlanCard),
      addToSlot(ctx, { name: "conversation.plan-review.actions", id: ROW, order: -10 }, DeclineInReview),
      addToSlot(ctx, { name: "tool.call.toolview", key: "commit_agent_publish_plan" }, toolView("publish")),
      addToSlot(ctx, { name: "tool.call.toolview", key: "commit_agent_request_approval" }, toolView("review")),
      addToSlot(ctx, { name: "tool.call.toolview", key: "commit_agent_execute_plan" }, toolView("execute")),
      addStartCommand(ctx, { command: COMMAND, sessionPrefix: SESSION_PREFIX2, messages: messages12 }),
      addToSlot(ctx, { name: "plugins.row.config", key: `dsh-prompt-file-injector#${ROW}` }, (props) => /* @__PURE__ */ (0, import_jsx_runtime72.jsx)(Settings, { ctx, ...props }))
    ];
    return () => disposers.forEach((dispose) => dispose());
  }
  ctx.effect(() => ctx.configForms.whileServed([ROW], register));
  ctx.inject(["betterSidebar"], (scoped) => {
    scoped.effect(() => offerDiffViewer(scoped));
    scoped.effect(() => ctx.configForms.whileServed([ROW], () => offerAction(scoped)));
  });
}
var import_jsx_runtime72, inject14;
var init_commit2 = __esm({
  "client/commit/index.tsx"() {
    "use strict";
    init_confined();
    init_core();
    init_actions();
    init_api4();
    init_commit();
    init_messages11();
    init_PlanCard();
    init_Settings();
    init_sidebar();
    init_start();
    init_toolView();
    import_jsx_runtime72 = require("react/jsx-runtime");
    inject14 = ["slots", "configForms", "sessions", "uiWorkspace", "remote", "remote.settings"];
  }
});

// client/skills/messages.ts
var messages13;
var init_messages12 = __esm({
  "client/skills/messages.ts"() {
    "use strict";
    init_core();
    messages13 = defineMessages(
      {
        title: "Skills",
        description: (tokens) => `The model sees each skill’s name and description (about ${tokens} tokens in all) and loads the rest when it needs it.`,
        filter: "Filter skills",
        create: "New skill",
        import: "Import",
        importTitle: "Import a skill",
        noDestination: "dsh has no single personal or project skills folder here.",
        empty: "No skills yet",
        emptyHint: "Create one, import a folder with a SKILL.md, or choose a workspace to see its skills.",
        noMatch: "No skill matches.",
        incomplete: "One of dsh’s skill providers failed, so this list may be incomplete.",
        sources: {
          "project-dsh": "Project",
          "project-agents": "Project (.agents)",
          custom: "Custom folder",
          "user-dsh": "Personal",
          "user-agents": "Personal (.agents)",
          bundled: "Bundled",
          plugin: "From plugins"
        },
        outside: (target) => `This folder links out of the project, to ${target}. Nothing is added or deleted there.`,
        shadowed: (source) => `Shadowed by: ${source}`,
        refused: "Not loaded",
        readOnly: "Read-only",
        modelOnly: "Model only",
        userOnly: "You only",
        linkTo: (target) => `Link to ${target}`,
        enable: (name) => `Enable ${name}`,
        details: (name) => `Details of ${name}`,
        edit: (name) => `Edit ${name}`,
        delete: (name) => `Delete ${name}`,
        deleting: {
          folder: (path) => `The folder of ${path} will be deleted with all that it holds. This cannot be undone.`,
          file: (path) => `${path} will be deleted. This cannot be undone.`,
          link: (path) => `The link that leads to ${path} will be deleted. Its target stays.`
        },
        model: "Model can invoke",
        modelHint: "It is in the model’s list of skills.",
        user: "You can invoke",
        userHint: "It is in the composer’s / menu.",
        content: "Content",
        place: "Save in",
        places: { project: "Project", personal: "Personal", plugin: "Plugin" },
        name: "Name",
        nameHint: "Lowercase letters, digits and hyphens.",
        summary: "Description",
        summaryHint: "What it does and when to use it. The model chooses a skill by this.",
        instructions: "Instructions",
        folder: "Folder",
        folderHint: "A folder with a SKILL.md, or one Markdown file, on the machine that runs dsh.",
        onlyThisFile: "Only this file will be imported. To copy the files beside it too, name its folder.",
        onlyMainFile: "Its SKILL.md will be imported. It holds nothing else to copy.",
        willCopy: (count2, size) => `SKILL.md and ${count2} more ${count2 === 1 ? "file" : "files"} (${size}) will be copied. .git and node_modules are left out.`,
        filesToCopy: "Files to copy",
        secrets: (files) => `These look like secrets, and would be copied too: ${files}`,
        willSkip: (files) => `These links or special files will be left out: ${files}`,
        skipped: (files) => `Imported without these links or special files: ${files}`
      },
      {
        title: "技能",
        description: (tokens) => `模型能看到每个技能的名称和描述（共约 ${tokens} 个 token），需要时再加载其余内容。`,
        filter: "筛选技能",
        create: "新建技能",
        import: "导入",
        importTitle: "导入技能",
        noDestination: "dsh 在此没有唯一的个人或项目技能目录。",
        empty: "还没有技能",
        emptyHint: "新建一个，导入含 SKILL.md 的文件夹，或选择工作区查看其技能。",
        noMatch: "没有匹配的技能。",
        incomplete: "dsh 的某个技能提供方出错，列表可能不完整。",
        sources: {
          "project-dsh": "项目",
          "project-agents": "项目（.agents）",
          custom: "自定义目录",
          "user-dsh": "个人",
          "user-agents": "个人（.agents）",
          bundled: "内置",
          plugin: "来自插件"
        },
        outside: (target) => `此目录链接到项目之外的 ${target}，不能在其中添加或删除。`,
        shadowed: (source) => `被覆盖：${source}`,
        refused: "未加载",
        readOnly: "只读",
        modelOnly: "仅模型",
        userOnly: "仅自己",
        linkTo: (target) => `链接到 ${target}`,
        enable: (name) => `启用 ${name}`,
        details: (name) => `${name} 的详情`,
        edit: (name) => `编辑 ${name}`,
        delete: (name) => `删除 ${name}`,
        deleting: {
          folder: (path) => `将删除 ${path} 所在的文件夹及其全部内容，且无法撤销。`,
          file: (path) => `将删除 ${path}，且无法撤销。`,
          link: (path) => `将删除指向 ${path} 的链接，其目标保留。`
        },
        model: "模型可调用",
        modelHint: "出现在模型的技能列表中。",
        user: "你可调用",
        userHint: "出现在输入框的 / 菜单中。",
        content: "内容",
        place: "保存到",
        places: { project: "项目", personal: "个人", plugin: "插件" },
        name: "名称",
        nameHint: "小写字母、数字和连字符。",
        summary: "描述",
        summaryHint: "它做什么、何时使用。模型据此选择技能。",
        instructions: "指令",
        folder: "文件夹",
        folderHint: "运行 dsh 的机器上含 SKILL.md 的文件夹，或单个 Markdown 文件。",
        onlyThisFile: "只会导入这一个文件。若要连同旁边的文件一起复制，请填写它所在的文件夹。",
        onlyMainFile: "将导入其中的 SKILL.md，没有其他要复制的文件。",
        willCopy: (count2, size) => `将复制 SKILL.md 和另外 ${count2} 个文件（${size}）。不含 .git 和 node_modules。`,
        filesToCopy: "要复制的文件",
        secrets: (files) => `这些文件看起来是机密，也会被复制：${files}`,
        willSkip: (files) => `不会复制这些链接或特殊文件：${files}`,
        skipped: (files) => `已导入，但未复制这些链接或特殊文件：${files}`
      }
    );
  }
});

// client/skills/AddDialogs.tsx
function usePlace(destinations) {
  const t = useText(messages13);
  const [place2, setPlace] = (0, import_react45.useState)(destinations[0]?.place ?? "personal");
  const options = destinations.map((one) => ({ value: one.place, label: t.places[one.place], description: one.path }));
  const picker = /* @__PURE__ */ (0, import_jsx_runtime73.jsx)(Field, { label: t.place, children: /* @__PURE__ */ (0, import_jsx_runtime73.jsx)(RadioGroup, { label: t.place, value: place2, options, onChange: setPlace }) });
  return { place: place2, picker };
}
function NewSkillDialog({ workspaceId, destinations, onAdded, onClose }) {
  const t = useText(messages13);
  const { place: place2, picker } = usePlace(destinations);
  const [name, setName] = (0, import_react45.useState)("");
  const [description, setDescription] = (0, import_react45.useState)("");
  const [instructions, setInstructions] = (0, import_react45.useState)("");
  return /* @__PURE__ */ (0, import_jsx_runtime73.jsxs)(
    FormDialog,
    {
      title: t.create,
      width: 640,
      dirty: Boolean(name || description || instructions),
      onSubmit: () => call("skills/create", { workspaceId, place: place2, name, description, instructions }).then(onAdded),
      onClose,
      children: [
        /* @__PURE__ */ (0, import_jsx_runtime73.jsx)(Field, { label: t.name, hint: t.nameHint, children: /* @__PURE__ */ (0, import_jsx_runtime73.jsx)(TextField, { label: t.name, mono: true, placeholder: "release-notes", value: name, onChange: setName }) }),
        /* @__PURE__ */ (0, import_jsx_runtime73.jsx)(Field, { label: t.summary, hint: t.summaryHint, children: /* @__PURE__ */ (0, import_jsx_runtime73.jsx)(TextField, { label: t.summary, value: description, onChange: setDescription }) }),
        /* @__PURE__ */ (0, import_jsx_runtime73.jsx)(Field, { label: t.instructions, children: /* @__PURE__ */ (0, import_jsx_runtime73.jsx)(TextArea, { label: t.instructions, mono: true, rows: 9, value: instructions, onChange: setInstructions }) }),
        picker
      ]
    }
  );
}
function ImportDialog({ workspaceId, destinations, onAdded, onClose }) {
  const t = useText(messages13);
  const { place: place2, picker } = usePlace(destinations);
  const [from, setFrom] = (0, import_react45.useState)("");
  const preview = useCall("skills/preview", from.trim() ? { from } : null, { delayMs: 300 });
  const folder = preview.data?.folder;
  async function submit() {
    try {
      onAdded(await call("skills/import", { workspaceId, place: place2, from, listing: folder?.listing }));
    } catch (error) {
      preview.reload();
      throw error;
    }
  }
  return /* @__PURE__ */ (0, import_jsx_runtime73.jsxs)(
    FormDialog,
    {
      title: t.importTitle,
      submitLabel: t.import,
      dirty: false,
      canSubmit: Boolean(preview.data) && !preview.loading,
      onSubmit: submit,
      onClose,
      children: [
        /* @__PURE__ */ (0, import_jsx_runtime73.jsx)(Field, { label: t.folder, hint: t.folderHint, children: /* @__PURE__ */ (0, import_jsx_runtime73.jsx)(TextField, { label: t.folder, mono: true, placeholder: "~/Downloads/pdf-tools", value: from, onChange: setFrom }) }),
        /* @__PURE__ */ (0, import_jsx_runtime73.jsxs)("div", { "aria-live": "polite", children: [
          preview.error && /* @__PURE__ */ (0, import_jsx_runtime73.jsx)(Note, { tone: "danger", children: preview.error.message }),
          preview.data && (folder ? /* @__PURE__ */ (0, import_jsx_runtime73.jsx)(FolderPreview, { ...folder }) : /* @__PURE__ */ (0, import_jsx_runtime73.jsx)(Note, { children: t.onlyThisFile }))
        ] }),
        picker
      ]
    }
  );
}
function FolderPreview({ files, skipped }) {
  const t = useText(messages13);
  const size = formatBytes(files.reduce((sum, { bytes }) => sum + bytes, 0));
  const secrets = files.filter((file) => file.looksSecret).map(({ path }) => path);
  const names = ["SKILL.md", ...files.map(({ path }) => path)];
  return /* @__PURE__ */ (0, import_jsx_runtime73.jsxs)(Stack, { gap: 8, children: [
    /* @__PURE__ */ (0, import_jsx_runtime73.jsx)(Note, { children: files.length ? t.willCopy(files.length, size) : t.onlyMainFile }),
    files.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime73.jsx)(CodeBlock, { label: t.filesToCopy, maxHeight: 160, text: names.join("\n") }),
    secrets.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime73.jsx)(Banner, { tone: "warning", children: t.secrets(secrets.join(", ")) }),
    skipped.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime73.jsx)(Note, { children: t.willSkip(skipped.join(", ")) })
  ] });
}
var import_react45, import_jsx_runtime73;
var init_AddDialogs = __esm({
  "client/skills/AddDialogs.tsx"() {
    "use strict";
    import_react45 = require("react");
    init_core();
    init_ui();
    init_messages12();
    import_jsx_runtime73 = require("react/jsx-runtime");
  }
});

// client/skills/SkillRow.tsx
function Content({ skill, workspaceId }) {
  const t = useText(messages13);
  const { name, path, address, target } = skill;
  const own = useCall("skills/read", address ? { workspaceId, address } : null);
  const provided = useCall("skills/view", address || !skill.invocation ? null : { workspaceId, name, path });
  const { data, error, reload } = address ? own : provided;
  const [shownFor, setShownFor] = (0, import_react46.useState)(skill);
  if (shownFor !== skill) {
    setShownFor(skill);
    reload();
  }
  return /* @__PURE__ */ (0, import_jsx_runtime74.jsxs)(Stack, { gap: 8, children: [
    path && /* @__PURE__ */ (0, import_jsx_runtime74.jsx)(Note, { children: /* @__PURE__ */ (0, import_jsx_runtime74.jsx)(Code, { children: path }) }),
    target && /* @__PURE__ */ (0, import_jsx_runtime74.jsx)(Note, { children: t.linkTo(target) }),
    /* @__PURE__ */ (0, import_jsx_runtime74.jsx)(ErrorBanner, { error, onRetry: reload }),
    data && /* @__PURE__ */ (0, import_jsx_runtime74.jsx)(CodeBlock, { label: t.content, text: data.text })
  ] });
}
var import_react46, import_jsx_runtime74, SkillRow;
var init_SkillRow = __esm({
  "client/skills/SkillRow.tsx"() {
    "use strict";
    import_react46 = require("react");
    init_core();
    init_ui();
    init_messages12();
    import_jsx_runtime74 = require("react/jsx-runtime");
    SkillRow = (0, import_react46.memo)(function SkillRow2({ skill, workspaceId, canDelete, onTask, onChanged }) {
      const t = useText(messages13);
      const { name, address } = skill;
      const [isOpen, setOpen] = (0, import_react46.useState)(false);
      const switching = useAction();
      const [saved, setSaved] = (0, import_react46.useState)();
      const invocation = saved?.over === skill ? saved.invocation : skill.invocation;
      const { modelInvocable = false, userInvocable = false } = invocation ?? {};
      const isOn = modelInvocable || userInvocable;
      const change = (fields) => switching.run(async () => {
        if (!address) return;
        setSaved({ over: skill, invocation: await call("skills/switch", { workspaceId, address, ...fields }) });
        onChanged();
      });
      const toggle = (label, checked, fieldsFor) => /* @__PURE__ */ (0, import_jsx_runtime74.jsx)(
        Switch,
        {
          label,
          checked,
          disabled: !address || !invocation,
          onChange: (on) => change(fieldsFor(on))
        }
      );
      const badges = /* @__PURE__ */ (0, import_jsx_runtime74.jsxs)(import_jsx_runtime74.Fragment, { children: [
        skill.problem && /* @__PURE__ */ (0, import_jsx_runtime74.jsx)(Badge, { tone: "danger", children: t.refused }),
        skill.shadowedBy && /* @__PURE__ */ (0, import_jsx_runtime74.jsx)(Badge, { tone: "warning", children: t.shadowed(t.sources[skill.shadowedBy] ?? skill.shadowedBy) }),
        modelInvocable !== userInvocable && /* @__PURE__ */ (0, import_jsx_runtime74.jsx)(Badge, { tone: "info", children: modelInvocable ? t.modelOnly : t.userOnly }),
        !address && /* @__PURE__ */ (0, import_jsx_runtime74.jsx)(Badge, { children: t.readOnly })
      ] });
      const actions = /* @__PURE__ */ (0, import_jsx_runtime74.jsxs)("div", { className: "pfi-skill-actions", children: [
        /* @__PURE__ */ (0, import_jsx_runtime74.jsx)(
          IconButton,
          {
            icon: isOpen ? "chevronDown" : "chevronRight",
            label: t.details(name),
            "aria-expanded": isOpen,
            onClick: () => setOpen(!isOpen)
          }
        ),
        address && /* @__PURE__ */ (0, import_jsx_runtime74.jsxs)(import_jsx_runtime74.Fragment, { children: [
          /* @__PURE__ */ (0, import_jsx_runtime74.jsx)(IconButton, { icon: "edit", label: t.edit(name), onClick: () => onTask({ kind: "edit", skill, address }) }),
          /* @__PURE__ */ (0, import_jsx_runtime74.jsx)(
            IconButton,
            {
              icon: "trash",
              danger: true,
              label: t.delete(name),
              disabled: !canDelete,
              onClick: () => onTask({ kind: "delete", skill, address })
            }
          )
        ] }),
        toggle(t.enable(name), isOn, (enabled) => ({ enabled }))
      ] });
      return /* @__PURE__ */ (0, import_jsx_runtime74.jsxs)(
        ListRow,
        {
          title: name,
          badges,
          description: /* @__PURE__ */ (0, import_jsx_runtime74.jsx)("span", { className: isOpen ? void 0 : "pfi-clamp", children: skill.problem ?? skill.description }),
          actions,
          muted: !isOn || Boolean(skill.shadowedBy),
          children: [
            /* @__PURE__ */ (0, import_jsx_runtime74.jsx)(ErrorBanner, { error: switching.error }),
            skill.reason && /* @__PURE__ */ (0, import_jsx_runtime74.jsx)(Note, { children: skill.reason }),
            skill.note && /* @__PURE__ */ (0, import_jsx_runtime74.jsx)(Note, { tone: "warning", children: skill.note }),
            isOpen && /* @__PURE__ */ (0, import_jsx_runtime74.jsxs)("div", { className: "pfi-row-details", children: [
              /* @__PURE__ */ (0, import_jsx_runtime74.jsx)(SettingRow, { label: t.model, hint: t.modelHint, children: toggle(t.model, modelInvocable, (on) => ({ modelInvocable: on })) }),
              /* @__PURE__ */ (0, import_jsx_runtime74.jsx)(SettingRow, { label: t.user, hint: t.userHint, children: toggle(t.user, userInvocable, (on) => ({ userInvocable: on })) }),
              /* @__PURE__ */ (0, import_jsx_runtime74.jsx)(Content, { skill, workspaceId })
            ] })
          ]
        }
      );
    });
  }
});

// client/skills/SkillsTab.tsx
function SkillsTab() {
  const t = useText(messages13);
  const workspaceId = useScope()?.workspaceId;
  const list = useCall("skills/list", { workspaceId });
  const [filter, setFilter] = (0, import_react47.useState)("");
  const [adding, setAdding] = (0, import_react47.useState)();
  const [task, setTask] = (0, import_react47.useState)();
  const [skipped, setSkipped] = (0, import_react47.useState)([]);
  const wanted = (0, import_react47.useDeferredValue)(filter).trim().toLowerCase();
  const matches = (skill) => `${skill.name} ${skill.description}`.toLowerCase().includes(wanted);
  const { groups = [], destinations = [], catalogTokens = 0, complete = true } = list.data ?? {};
  const shown = groups.map((group) => ({ ...group, skills: group.skills.filter(matches) })).filter((group) => group.skills.length > 0).sort((a, b) => SOURCE_ORDER.indexOf(a.source) - SOURCE_ORDER.indexOf(b.source));
  const toolbar = /* @__PURE__ */ (0, import_jsx_runtime75.jsxs)(import_jsx_runtime75.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime75.jsx)(ScopePicker, {}),
    /* @__PURE__ */ (0, import_jsx_runtime75.jsx)(
      TextField,
      {
        className: "pfi-skill-filter",
        type: "search",
        label: t.filter,
        placeholder: t.filter,
        value: filter,
        onChange: setFilter
      }
    )
  ] });
  const needsDestination = {
    disabled: destinations.length === 0,
    title: list.data && destinations.length === 0 ? t.noDestination : void 0
  };
  const actions = /* @__PURE__ */ (0, import_jsx_runtime75.jsxs)(import_jsx_runtime75.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime75.jsx)(Button, { ...needsDestination, onClick: () => setAdding("import"), children: t.import }),
    /* @__PURE__ */ (0, import_jsx_runtime75.jsx)(Button, { variant: "primary", icon: "plus", ...needsDestination, onClick: () => setAdding("new"), children: t.create })
  ] });
  const AddDialog = adding === "new" ? NewSkillDialog : ImportDialog;
  return /* @__PURE__ */ (0, import_jsx_runtime75.jsx)("div", { className: "pfi-skills", children: /* @__PURE__ */ (0, import_jsx_runtime75.jsxs)(
    TabPage,
    {
      source: list,
      toolbar,
      actions,
      description: list.data && t.description(formatCount(catalogTokens)),
      children: [
        !complete && /* @__PURE__ */ (0, import_jsx_runtime75.jsx)(Banner, { tone: "warning", title: t.incomplete, children: list.data?.errors.join("\n") }),
        skipped.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime75.jsx)(Banner, { tone: "warning", children: t.skipped(skipped.join(", ")) }),
        list.data && groups.length === 0 && /* @__PURE__ */ (0, import_jsx_runtime75.jsx)(EmptyState, { title: t.empty, children: t.emptyHint }),
        groups.length > 0 && shown.length === 0 && /* @__PURE__ */ (0, import_jsx_runtime75.jsx)(Note, { children: t.noMatch }),
        shown.map((group) => /* @__PURE__ */ (0, import_jsx_runtime75.jsxs)(
          Section,
          {
            title: group.origin ? folderTitle(group.path ?? "", group.origin) : t.sources[group.source] ?? group.source,
            aside: group.origin ? /* @__PURE__ */ (0, import_jsx_runtime75.jsx)(OriginBadge, { origin: group.origin }) : formatCount(group.skills.length),
            description: group.path && /* @__PURE__ */ (0, import_jsx_runtime75.jsx)(Code, { children: group.path }),
            children: [
              group.outside && /* @__PURE__ */ (0, import_jsx_runtime75.jsx)(Banner, { tone: "warning", children: t.outside(group.outside) }),
              /* @__PURE__ */ (0, import_jsx_runtime75.jsx)(List, { children: group.skills.map((skill, index) => /* @__PURE__ */ (0, import_jsx_runtime75.jsx)(
                SkillRow,
                {
                  skill,
                  workspaceId,
                  canDelete: !group.outside,
                  onTask: setTask,
                  onChanged: list.reload
                },
                skill.path ?? index
              )) })
            ]
          },
          group.id
        )),
        adding && /* @__PURE__ */ (0, import_jsx_runtime75.jsx)(
          AddDialog,
          {
            workspaceId,
            destinations,
            onAdded: (added) => {
              setSkipped(added.skipped);
              list.reload();
            },
            onClose: () => setAdding(void 0)
          }
        ),
        task?.kind === "edit" && /* @__PURE__ */ (0, import_jsx_runtime75.jsxs)(
          FileDialog,
          {
            title: t.edit(task.skill.name),
            label: t.content,
            load: () => call("skills/read", { workspaceId, address: task.address }),
            save: ({ text, version }) => call("skills/save", { workspaceId, address: task.address, text, version }).then(list.reload),
            onClose: () => setTask(void 0),
            children: [
              /* @__PURE__ */ (0, import_jsx_runtime75.jsx)(Note, { children: /* @__PURE__ */ (0, import_jsx_runtime75.jsx)(Code, { children: task.skill.path }) }),
              task.skill.target && /* @__PURE__ */ (0, import_jsx_runtime75.jsx)(Banner, { tone: "neutral", children: t.linkTo(task.skill.target) })
            ]
          }
        ),
        task?.kind === "delete" && /* @__PURE__ */ (0, import_jsx_runtime75.jsx)(
          DeleteDialog,
          {
            title: t.delete(task.skill.name),
            onConfirm: () => call("skills/delete", { workspaceId, address: task.address }).finally(list.reload),
            onClose: () => setTask(void 0),
            children: t.deleting[task.skill.kind ?? "file"](
              task.skill.kind === "link" && task.skill.target || task.skill.path || ""
            )
          }
        )
      ]
    }
  ) });
}
var import_react47, import_jsx_runtime75, SOURCE_ORDER;
var init_SkillsTab = __esm({
  "client/skills/SkillsTab.tsx"() {
    "use strict";
    import_react47 = require("react");
    init_core();
    init_ui();
    init_AddDialogs();
    init_messages12();
    init_SkillRow();
    import_jsx_runtime75 = require("react/jsx-runtime");
    SOURCE_ORDER = [
      "project-dsh",
      "project-agents",
      "user-dsh",
      "user-agents",
      "custom",
      "bundled",
      "plugin",
      "other"
    ];
  }
});

// client/skills/skills.css
var init_skills = __esm({
  "client/skills/skills.css"() {
  }
});

// client/skills/index.tsx
var skills_exports = {};
__export(skills_exports, {
  apply: () => apply15,
  inject: () => inject15
});
function apply15(ctx) {
  addPluginsTab(ctx, { id: "skills", order: 11, label: () => currentText(messages13).title }, SkillsTab);
}
var inject15;
var init_skills2 = __esm({
  "client/skills/index.tsx"() {
    "use strict";
    init_core();
    init_SkillsTab();
    init_messages12();
    init_skills();
    inject15 = ["slots"];
  }
});

// client/mcp/messages.ts
var messages14;
var init_messages13 = __esm({
  "client/mcp/messages.ts"() {
    "use strict";
    init_core();
    messages14 = defineMessages(
      {
        title: "MCP",
        description: "The model is offered the tools of these servers. Refresh applies edits made by hand.",
        servers: "Servers for every workspace",
        workspace: "Servers for this workspace",
        workspaceHint: "From the project, your other tools and plugins. Use and trust them on the Project tab, and edit them in their files.",
        workspaceProblem: "This workspace’s servers were not looked up",
        noWorkspaceServers: "There are none.",
        chooseWorkspace: "Choose a workspace above to see the servers that its project brings.",
        idle: "Starts with a chat",
        untrusted: "Not trusted",
        profile: "Servers in profile configuration",
        profileHint: "dsh starts these from the profile. Here they can only be switched on or off.",
        add: "Add server",
        paste: "Paste JSON",
        empty: "No MCP servers yet",
        emptyHint: "Add one, or paste the JSON from a server’s setup instructions.",
        fileProblem: "mcp.json was not applied",
        states: { connecting: "Connecting…", connected: "Connected", failed: "Failed" },
        off: "Off",
        notStarted: "Not started",
        retrying: "Failed, retrying",
        restarted: "It stopped, and was started again",
        toolCount: (on, all) => `${on === all ? all : `${on} of ${all}`} ${all === 1 ? "tool" : "tools"}`,
        transports: { stdio: "Local command", http: "Remote URL" },
        enable: (name) => `Enable ${name}`,
        details: (name) => `Details of ${name}`,
        reconnect: (name) => `Reconnect ${name}`,
        edit: (name) => `Edit ${name}`,
        remove: (name) => `Remove ${name}`,
        removeLabel: "Remove",
        removeText: "It is disconnected and taken out of mcp.json, with its stored values.",
        file: "File",
        prefix: "Tool names",
        unusedKeys: "Kept in the file, but not used",
        noTools: "Its tools are listed here while it is connected.",
        output: (name) => `What ${name} printed`,
        allOn: "All on",
        allOff: "All off",
        name: "Name",
        transport: "Type",
        command: "Command",
        commandHint: "A program, or a whole command line. The arguments below are added to it.",
        setAside: (names) => `${names} will stay in the file, unused, in case you change the type back.`,
        args: "Arguments",
        argsHint: "One on each line, without quotes. ~ and ${VARIABLE} are expanded.",
        url: "URL",
        urlHint: "A Streamable HTTP address. dsh cannot use SSE.",
        secrets: { stdio: "Environment variables", http: "Headers" },
        addSecret: { stdio: "Add variable", http: "Add header" },
        secretsHint: "Values are never shown again. ${VARIABLE} takes one from dsh’s environment.",
        secretName: (row) => `Name ${row}`,
        secretValue: (name) => `Value of ${name}`,
        value: "Value",
        kept: "Stored; type to replace",
        advanced: "Advanced",
        cwd: "Working folder",
        callTimeout: "Time limit of a tool call (seconds)",
        startupWait: "Wait at the start (seconds)",
        startupWaitHint: "How long a new conversation waits for this server while it starts.",
        json: "JSON",
        pasteHint: "As in a README: mcpServers, servers or a bare map. Comments and trailing commas are fine.",
        pasteLabel: "Add",
        replace: "Replace",
        replaceSecrets: "Overwrite values too"
      },
      {
        title: "MCP",
        description: "这些服务器的工具会提供给模型。手动修改文件后，刷新即可生效。",
        servers: "所有工作区共用的服务器",
        workspace: "此工作区的服务器",
        workspaceHint: "来自项目、你的其他工具和插件。请在“项目”页启用并信任，在各自的文件中编辑。",
        workspaceProblem: "未能查询此工作区的服务器",
        noWorkspaceServers: "没有。",
        chooseWorkspace: "在上方选择工作区，可查看其项目自带的服务器。",
        idle: "随对话启动",
        untrusted: "未信任",
        profile: "Profile 配置中的服务器",
        profileHint: "它们由 dsh 按 profile 启动，此处只能开启或关闭。",
        add: "添加服务器",
        paste: "粘贴 JSON",
        empty: "还没有 MCP 服务器",
        emptyHint: "添加一个，或粘贴服务器安装说明中的 JSON。",
        fileProblem: "mcp.json 未生效",
        states: { connecting: "连接中…", connected: "已连接", failed: "失败" },
        off: "已关闭",
        notStarted: "未启动",
        retrying: "失败，正在重试",
        restarted: "它曾停止运行，现已重新启动",
        toolCount: (on, all) => `${on === all ? all : `${on} / ${all}`} 个工具`,
        transports: { stdio: "本地命令", http: "远程 URL" },
        enable: (name) => `启用 ${name}`,
        details: (name) => `${name} 的详情`,
        reconnect: (name) => `重新连接 ${name}`,
        edit: (name) => `编辑 ${name}`,
        remove: (name) => `移除 ${name}`,
        removeLabel: "移除",
        removeText: "将断开连接，并连同已保存的值一起从 mcp.json 中移除。",
        file: "文件",
        prefix: "工具名称",
        unusedKeys: "保留在文件中但未使用",
        noTools: "连接后，其工具会列在这里。",
        output: (name) => `${name} 的输出`,
        allOn: "全部开启",
        allOff: "全部关闭",
        name: "名称",
        transport: "类型",
        command: "命令",
        commandHint: "程序或完整的命令行。下面的参数会追加在其后。",
        setAside: (names) => `${names} 会保留在文件中但不使用，改回原类型后仍可用。`,
        args: "参数",
        argsHint: "每行一个，不加引号。~ 和 ${VARIABLE} 会被展开。",
        url: "URL",
        urlHint: "Streamable HTTP 地址。dsh 不支持 SSE。",
        secrets: { stdio: "环境变量", http: "请求头" },
        addSecret: { stdio: "添加变量", http: "添加请求头" },
        secretsHint: "值保存后不再显示。${VARIABLE} 从 dsh 的环境中取值。",
        secretName: (row) => `名称 ${row}`,
        secretValue: (name) => `${name} 的值`,
        value: "值",
        kept: "已保存；输入以替换",
        advanced: "高级",
        cwd: "工作目录",
        callTimeout: "工具调用时限（秒）",
        startupWait: "启动等待（秒）",
        startupWaitHint: "此服务器启动期间，新对话最多等待多久。",
        json: "JSON",
        pasteHint: "与 README 中一致：mcpServers、servers 或直接的映射均可，允许注释和末尾逗号。",
        pasteLabel: "添加",
        replace: "替换",
        replaceSecrets: "连同值一起覆盖"
      }
    );
  }
});

// client/mcp/PasteDialog.tsx
function PasteDialog({ onChanged, onClose }) {
  const t = useText(messages14);
  const [text, setText] = (0, import_react48.useState)("");
  const [name, setName] = (0, import_react48.useState)();
  const paste = (how = {}) => call("mcp/paste", { text, name, ...how }).then(onChanged, (error) => {
    if (error instanceof CallError && error.code === "name-needed") setName("");
    throw error;
  });
  return /* @__PURE__ */ (0, import_jsx_runtime76.jsxs)(
    FormDialog,
    {
      title: t.paste,
      submitLabel: t.pasteLabel,
      width: 640,
      dirty: text !== "",
      onSubmit: () => paste(),
      onClose,
      remedies: (code, retry) => code === "exists" && /* @__PURE__ */ (0, import_jsx_runtime76.jsxs)(import_jsx_runtime76.Fragment, { children: [
        /* @__PURE__ */ (0, import_jsx_runtime76.jsx)(Button, { size: "sm", onClick: () => retry(() => paste({ replace: true })), children: t.replace }),
        /* @__PURE__ */ (0, import_jsx_runtime76.jsx)(Button, { size: "sm", onClick: () => retry(() => paste({ replace: true, replaceSecrets: true })), children: t.replaceSecrets })
      ] }),
      children: [
        /* @__PURE__ */ (0, import_jsx_runtime76.jsx)(Field, { label: t.json, hint: t.pasteHint, children: /* @__PURE__ */ (0, import_jsx_runtime76.jsx)(TextArea, { label: t.json, mono: true, rows: 12, placeholder: EXAMPLE, value: text, onChange: setText }) }),
        name !== void 0 && /* @__PURE__ */ (0, import_jsx_runtime76.jsx)(Field, { label: t.name, children: /* @__PURE__ */ (0, import_jsx_runtime76.jsx)(TextField, { label: t.name, autoFocus: true, value: name, onChange: setName }) })
      ]
    }
  );
}
var import_react48, import_jsx_runtime76, EXAMPLE;
var init_PasteDialog = __esm({
  "client/mcp/PasteDialog.tsx"() {
    "use strict";
    import_react48 = require("react");
    init_core();
    init_ui();
    init_messages13();
    import_jsx_runtime76 = require("react/jsx-runtime");
    EXAMPLE = `{
  "mcpServers": {
    "files": { "command": "npx", "args": ["-y", "@modelcontextprotocol/server-filesystem", "~/Documents"] }
  }
}`;
  }
});

// client/mcp/ServerDialog.tsx
function draftOf(server) {
  const settings = server?.settings ?? BLANK2;
  function stored(transport) {
    const names = transport === settings.transport ? server?.secretNames : server?.otherSecretNames;
    return (names ?? []).map((name) => ({ name, value: "", isStored: true }));
  }
  return {
    name: server?.name ?? "",
    transport: settings.transport,
    command: settings.command,
    args: settings.args.join("\n"),
    cwd: settings.cwd,
    url: settings.url,
    callTimeout: toSeconds(settings.toolCallTimeoutMs),
    startupWait: toSeconds(settings.startupWaitMs),
    secrets: { stdio: stored("stdio"), http: stored("http") }
  };
}
function argumentsIn(text, stored) {
  const whole2 = stored.find((argument) => argument.trim().includes("\n") && text.includes(argument));
  if (!whole2) return text.split("\n").flatMap((line) => line.trim() || []);
  const start = text.indexOf(whole2);
  return [...argumentsIn(text.slice(0, start), stored), whole2, ...argumentsIn(text.slice(start + whole2.length), stored)];
}
function save(server, draft, areArgsTouched) {
  const { name, transport, command, cwd, url } = draft;
  const stored = server?.settings.args ?? [];
  const args = areArgsTouched ? argumentsIn(draft.args, stored) : stored;
  const waits = { toolCallTimeoutMs: toMs(draft.callTimeout), startupWaitMs: toMs(draft.startupWait) };
  return call("mcp/save", {
    original: server && { name: server.name, version: server.version },
    name,
    settings: { transport, command, args, cwd, url, ...waits },
    secrets: draft.secrets[transport].map((secret) => ({
      name: secret.name,
      value: secret.isStored && !secret.value ? void 0 : secret.value
    }))
  });
}
function ServerDialog({ server, onChanged, onClose }) {
  const t = useText(messages14);
  const [initial] = (0, import_react49.useState)(() => draftOf(server));
  const [draft, setDraft] = (0, import_react49.useState)(initial);
  const { transport } = draft;
  const bind = (key) => ({
    label: t[key],
    value: draft[key],
    onChange: (value) => setDraft({ ...draft, [key]: value })
  });
  const address = initial.transport === "stdio" ? t.command : t.url;
  const setAside = server && transport !== initial.transport ? [address, ...server.secretNames] : [];
  const seconds = { type: "number", min: 0, max: 86400, step: "any" };
  return /* @__PURE__ */ (0, import_jsx_runtime77.jsxs)(
    FormDialog,
    {
      title: server ? t.edit(server.name) : t.add,
      width: 600,
      dirty: draft !== initial,
      onSubmit: () => save(server, draft, draft.args !== initial.args).finally(onChanged),
      onClose,
      children: [
        /* @__PURE__ */ (0, import_jsx_runtime77.jsx)(Field, { label: t.name, children: /* @__PURE__ */ (0, import_jsx_runtime77.jsx)(TextField, { ...bind("name") }) }),
        /* @__PURE__ */ (0, import_jsx_runtime77.jsx)(Inline, { children: /* @__PURE__ */ (0, import_jsx_runtime77.jsx)(
          Segmented,
          {
            label: t.transport,
            value: transport,
            options: TRANSPORTS.map((value) => ({ value, label: t.transports[value] })),
            onChange: (value) => setDraft({ ...draft, transport: value })
          }
        ) }),
        setAside.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime77.jsx)(Note, { children: t.setAside(setAside.join(", ")) }),
        transport === "stdio" ? /* @__PURE__ */ (0, import_jsx_runtime77.jsxs)(import_jsx_runtime77.Fragment, { children: [
          /* @__PURE__ */ (0, import_jsx_runtime77.jsx)(Field, { label: t.command, hint: t.commandHint, children: /* @__PURE__ */ (0, import_jsx_runtime77.jsx)(TextField, { ...bind("command"), mono: true, placeholder: "npx" }) }),
          /* @__PURE__ */ (0, import_jsx_runtime77.jsx)(Field, { label: t.args, hint: t.argsHint, children: /* @__PURE__ */ (0, import_jsx_runtime77.jsx)(TextArea, { ...bind("args"), mono: true, rows: 3 }) })
        ] }) : /* @__PURE__ */ (0, import_jsx_runtime77.jsx)(Field, { label: t.url, hint: t.urlHint, children: /* @__PURE__ */ (0, import_jsx_runtime77.jsx)(TextField, { ...bind("url"), mono: true, placeholder: "https://example.com/mcp" }) }),
        /* @__PURE__ */ (0, import_jsx_runtime77.jsx)(
          Secrets,
          {
            transport,
            rows: draft.secrets[transport],
            onChange: (rows) => setDraft({ ...draft, secrets: { ...draft.secrets, [transport]: rows } })
          }
        ),
        /* @__PURE__ */ (0, import_jsx_runtime77.jsx)(Fold, { title: t.advanced, defaultOpen: Boolean(initial.cwd || initial.callTimeout || initial.startupWait), children: /* @__PURE__ */ (0, import_jsx_runtime77.jsxs)(Stack, { children: [
          transport === "stdio" && /* @__PURE__ */ (0, import_jsx_runtime77.jsx)(Field, { label: t.cwd, children: /* @__PURE__ */ (0, import_jsx_runtime77.jsx)(TextField, { ...bind("cwd"), mono: true }) }),
          /* @__PURE__ */ (0, import_jsx_runtime77.jsx)(Field, { label: t.callTimeout, children: /* @__PURE__ */ (0, import_jsx_runtime77.jsx)(TextField, { ...bind("callTimeout"), ...seconds, placeholder: "60" }) }),
          /* @__PURE__ */ (0, import_jsx_runtime77.jsx)(Field, { label: t.startupWait, hint: t.startupWaitHint, children: /* @__PURE__ */ (0, import_jsx_runtime77.jsx)(TextField, { ...bind("startupWait"), ...seconds, placeholder: "10" }) })
        ] }) })
      ]
    }
  );
}
function Secrets({ transport, rows, onChange }) {
  const t = useText(messages14);
  const change = (row, fields) => onChange(rows.map((other) => other === row ? { ...row, ...fields } : other));
  return /* @__PURE__ */ (0, import_jsx_runtime77.jsxs)(Field, { label: t.secrets[transport], hint: t.secretsHint, children: [
    rows.map((row, index) => /* @__PURE__ */ (0, import_jsx_runtime77.jsxs)("div", { className: "pfi-mcp-secret", children: [
      /* @__PURE__ */ (0, import_jsx_runtime77.jsx)(
        TextField,
        {
          label: t.secretName(index + 1),
          mono: true,
          placeholder: t.name,
          disabled: row.isStored,
          autoFocus: !row.name && !row.value,
          value: row.name,
          onChange: (name) => change(row, { name })
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime77.jsx)(
        SecretField,
        {
          label: t.secretValue(row.name),
          placeholder: row.isStored ? t.kept : t.value,
          value: row.value,
          onChange: (value) => change(row, { value })
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime77.jsx)(
        IconButton,
        {
          icon: "close",
          label: t.remove(row.name),
          onClick: () => onChange(rows.filter((other) => other !== row))
        }
      )
    ] }, index)),
    /* @__PURE__ */ (0, import_jsx_runtime77.jsx)(Inline, { children: /* @__PURE__ */ (0, import_jsx_runtime77.jsx)(Button, { size: "sm", icon: "plus", onClick: () => onChange([...rows, { name: "", value: "", isStored: false }]), children: t.addSecret[transport] }) })
  ] });
}
var import_react49, import_jsx_runtime77, TRANSPORTS, BLANK2, toSeconds, toMs;
var init_ServerDialog = __esm({
  "client/mcp/ServerDialog.tsx"() {
    "use strict";
    import_react49 = require("react");
    init_core();
    init_ui();
    init_messages13();
    import_jsx_runtime77 = require("react/jsx-runtime");
    TRANSPORTS = ["stdio", "http"];
    BLANK2 = { transport: "stdio", command: "", args: [], cwd: "", url: "" };
    toSeconds = (ms) => ms == null ? "" : String(ms / 1e3);
    toMs = (seconds) => seconds === "" ? void 0 : Math.round(Number(seconds) * 1e3);
  }
});

// client/mcp/rowParts.tsx
function State({ enabled, status, tools }) {
  const t = useText(messages14);
  if (!enabled) return /* @__PURE__ */ (0, import_jsx_runtime78.jsx)(StatusDot, { tone: "neutral", children: t.off });
  if (!status) return /* @__PURE__ */ (0, import_jsx_runtime78.jsx)(StatusDot, { tone: "danger", children: t.notStarted });
  const words = status.retrying ? t.retrying : t.states[status.state];
  return /* @__PURE__ */ (0, import_jsx_runtime78.jsx)(StatusDot, { tone: TONES10[status.state], children: status.state === "connected" ? `${words} · ${tools}` : words });
}
function Actions2({ name, isOpen, onOpen, canReconnect, onReconnect, children }) {
  const t = useText(messages14);
  return /* @__PURE__ */ (0, import_jsx_runtime78.jsxs)("span", { className: "pfi-mcp-actions", children: [
    /* @__PURE__ */ (0, import_jsx_runtime78.jsx)(
      IconButton,
      {
        icon: isOpen ? "chevronDown" : "chevronRight",
        label: t.details(name),
        "aria-expanded": isOpen,
        onClick: () => onOpen(!isOpen)
      }
    ),
    /* @__PURE__ */ (0, import_jsx_runtime78.jsx)(IconButton, { icon: "refresh", label: t.reconnect(name), disabled: !canReconnect, onClick: onReconnect }),
    children
  ] });
}
function Summary2({ server, isOpen }) {
  return /* @__PURE__ */ (0, import_jsx_runtime78.jsx)("span", { className: isOpen ? void 0 : "pfi-clamp", children: /* @__PURE__ */ (0, import_jsx_runtime78.jsx)(Code, { children: server.summary }) });
}
function Trouble({ name, problem, status }) {
  const t = useText(messages14);
  const { error, lastError, output } = status ?? {};
  const text = problem ?? error ?? lastError;
  const cause = output ? text?.slice(0, -output.length).trimEnd() : text;
  return /* @__PURE__ */ (0, import_jsx_runtime78.jsxs)(import_jsx_runtime78.Fragment, { children: [
    cause && /* @__PURE__ */ (0, import_jsx_runtime78.jsx)(Banner, { tone: lastError ? "warning" : "danger", title: lastError && t.restarted, children: cause }),
    output && /* @__PURE__ */ (0, import_jsx_runtime78.jsx)(CodeBlock, { label: t.output(name), text: output, maxHeight: 160, showsEnd: true })
  ] });
}
function Details({ server, onSwitch }) {
  const t = useText(messages14);
  const all = server.tools.map((tool) => tool.name);
  const facts = [
    [t.file, server.setup?.path],
    [t.prefix, `mcp__${server.namespace}__*`],
    [t.secrets[server.settings.transport], server.secretNames.join(", ")],
    [t.unusedKeys, server.unusedKeys.join(", ")]
  ];
  return /* @__PURE__ */ (0, import_jsx_runtime78.jsxs)("div", { className: "pfi-row-details", children: [
    /* @__PURE__ */ (0, import_jsx_runtime78.jsxs)(Inline, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime78.jsxs)("div", { className: "pfi-grow", children: [
        facts.map(
          ([label, value]) => value && /* @__PURE__ */ (0, import_jsx_runtime78.jsxs)(Note, { children: [
            label,
            ": ",
            /* @__PURE__ */ (0, import_jsx_runtime78.jsx)(Code, { children: value })
          ] }, label)
        ),
        all.length === 0 && /* @__PURE__ */ (0, import_jsx_runtime78.jsx)(Note, { children: t.noTools })
      ] }),
      onSwitch && all.length > 1 && [true, false].map((on) => /* @__PURE__ */ (0, import_jsx_runtime78.jsx)(Button, { size: "sm", variant: "ghost", onClick: () => onSwitch(on, all), children: on ? t.allOn : t.allOff }, String(on)))
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime78.jsx)(List, { children: server.tools.map((tool) => /* @__PURE__ */ (0, import_jsx_runtime78.jsx)(
      ListRow,
      {
        title: /* @__PURE__ */ (0, import_jsx_runtime78.jsx)("span", { title: tool.publicName, children: tool.name }),
        description: /* @__PURE__ */ (0, import_jsx_runtime78.jsx)("span", { className: "pfi-clamp", title: tool.description, children: tool.description }),
        muted: !tool.enabled,
        actions: onSwitch && /* @__PURE__ */ (0, import_jsx_runtime78.jsx)(
          Switch,
          {
            label: t.enable(tool.name),
            checked: tool.enabled,
            onChange: (on) => onSwitch(on, [tool.name])
          }
        )
      },
      tool.publicName
    )) })
  ] });
}
var import_jsx_runtime78, TONES10;
var init_rowParts = __esm({
  "client/mcp/rowParts.tsx"() {
    "use strict";
    init_core();
    init_ui();
    init_messages13();
    import_jsx_runtime78 = require("react/jsx-runtime");
    TONES10 = { connecting: "info", connected: "success", failed: "danger" };
  }
});

// client/mcp/ServerRow.tsx
function ServerRow({ server, onChanged, onTask }) {
  const t = useText(messages14);
  const { name, enabled, status, tools } = server;
  const [isOpen, setOpen] = (0, import_react50.useState)(false);
  const action = useAction();
  const switchTo = (on, toolNames) => action.run(() => call("mcp/switch", { name, enabled: on, tools: toolNames }).finally(onChanged));
  const reconnect = () => action.run(() => call("mcp/reconnect", { name }).finally(onChanged));
  const actions = /* @__PURE__ */ (0, import_jsx_runtime79.jsxs)(Actions2, { name, isOpen, onOpen: setOpen, canReconnect: enabled, onReconnect: reconnect, children: [
    /* @__PURE__ */ (0, import_jsx_runtime79.jsx)(IconButton, { icon: "edit", label: t.edit(name), onClick: () => onTask("edit") }),
    /* @__PURE__ */ (0, import_jsx_runtime79.jsx)(IconButton, { icon: "trash", danger: true, label: t.remove(name), onClick: () => onTask("remove") }),
    /* @__PURE__ */ (0, import_jsx_runtime79.jsx)(Switch, { label: t.enable(name), checked: enabled, onChange: (on) => switchTo(on) })
  ] });
  const toolCount = t.toolCount(tools.filter((tool) => tool.enabled).length, tools.length);
  return /* @__PURE__ */ (0, import_jsx_runtime79.jsxs)(
    ListRow,
    {
      title: name,
      badges: /* @__PURE__ */ (0, import_jsx_runtime79.jsx)(State, { enabled, status, tools: toolCount }),
      description: /* @__PURE__ */ (0, import_jsx_runtime79.jsx)(Summary2, { server, isOpen }),
      actions,
      muted: !enabled,
      children: [
        enabled && /* @__PURE__ */ (0, import_jsx_runtime79.jsx)(Trouble, { name, problem: server.problem, status }),
        /* @__PURE__ */ (0, import_jsx_runtime79.jsx)(ErrorBanner, { error: action.error }),
        isOpen && /* @__PURE__ */ (0, import_jsx_runtime79.jsx)(Details, { server, onSwitch: switchTo })
      ]
    }
  );
}
function ProfileRow({ server, onChanged }) {
  const t = useText(messages14);
  const { id, name, enabled, status, toolCount } = server;
  const action = useAction();
  const switchTo = (on) => action.run(() => call("mcp/switchProfileServer", { id, enabled: on }).finally(onChanged));
  return /* @__PURE__ */ (0, import_jsx_runtime79.jsxs)(
    ListRow,
    {
      title: name,
      badges: /* @__PURE__ */ (0, import_jsx_runtime79.jsx)(State, { enabled, status, tools: t.toolCount(toolCount, toolCount) }),
      description: t.transports[server.transport],
      actions: /* @__PURE__ */ (0, import_jsx_runtime79.jsx)(Switch, { label: t.enable(name), checked: enabled, disabled: action.busy, onChange: switchTo }),
      muted: !enabled,
      children: [
        /* @__PURE__ */ (0, import_jsx_runtime79.jsx)(Trouble, { name, status }),
        /* @__PURE__ */ (0, import_jsx_runtime79.jsx)(ErrorBanner, { error: action.error })
      ]
    }
  );
}
var import_react50, import_jsx_runtime79;
var init_ServerRow = __esm({
  "client/mcp/ServerRow.tsx"() {
    "use strict";
    import_react50 = require("react");
    init_core();
    init_ui();
    init_messages13();
    init_rowParts();
    import_jsx_runtime79 = require("react/jsx-runtime");
  }
});

// client/mcp/WorkspaceRow.tsx
function WorkspaceState({ server: { enabled, status, problem, setup, tools } }) {
  const t = useText(messages14);
  if (setup?.status === "untrusted") return /* @__PURE__ */ (0, import_jsx_runtime80.jsx)(StatusDot, { tone: "warning", children: t.untrusted });
  if (enabled && !problem && !status) return /* @__PURE__ */ (0, import_jsx_runtime80.jsx)(StatusDot, { tone: "neutral", children: t.idle });
  const offered = tools.filter((tool) => tool.enabled).length;
  return /* @__PURE__ */ (0, import_jsx_runtime80.jsx)(State, { enabled, status, tools: t.toolCount(offered, tools.length) });
}
function WorkspaceRow({ server, workspaceId, onChanged }) {
  const t = useText(messages14);
  const { name, enabled, problem, status, setup } = server;
  const [isOpen, setOpen] = (0, import_react51.useState)(false);
  const action = useAction();
  if (!setup) return null;
  const switchTo = (on) => action.run(
    () => call("project/choose", { workspaceId, choice: { action: "switch", id: setup.id, on } }).finally(onChanged)
  );
  const reconnect = () => action.run(() => call("mcp/reconnect", { name, workspaceId }).finally(onChanged));
  const isFailure = enabled && setup.status !== "untrusted";
  const actions = /* @__PURE__ */ (0, import_jsx_runtime80.jsx)(Actions2, { name, isOpen, onOpen: setOpen, canReconnect: !server.problem, onReconnect: reconnect, children: /* @__PURE__ */ (0, import_jsx_runtime80.jsx)(
    Switch,
    {
      label: t.enable(name),
      checked: setup.switch === true,
      disabled: setup.switch == null,
      onChange: switchTo
    }
  ) });
  return /* @__PURE__ */ (0, import_jsx_runtime80.jsxs)(
    ListRow,
    {
      title: name,
      badges: /* @__PURE__ */ (0, import_jsx_runtime80.jsxs)(import_jsx_runtime80.Fragment, { children: [
        /* @__PURE__ */ (0, import_jsx_runtime80.jsx)(OriginBadge, { origin: setup.origin }),
        /* @__PURE__ */ (0, import_jsx_runtime80.jsx)(WorkspaceState, { server })
      ] }),
      description: /* @__PURE__ */ (0, import_jsx_runtime80.jsx)(Summary2, { server, isOpen }),
      actions,
      muted: !enabled,
      children: [
        isFailure ? /* @__PURE__ */ (0, import_jsx_runtime80.jsx)(Trouble, { name, problem, status }) : problem && /* @__PURE__ */ (0, import_jsx_runtime80.jsx)(Note, { children: problem }),
        /* @__PURE__ */ (0, import_jsx_runtime80.jsx)(ErrorBanner, { error: action.error }),
        isOpen && /* @__PURE__ */ (0, import_jsx_runtime80.jsx)(Details, { server })
      ]
    }
  );
}
var import_react51, import_jsx_runtime80;
var init_WorkspaceRow = __esm({
  "client/mcp/WorkspaceRow.tsx"() {
    "use strict";
    import_react51 = require("react");
    init_core();
    init_ui();
    init_messages13();
    init_rowParts();
    import_jsx_runtime80 = require("react/jsx-runtime");
  }
});

// client/mcp/McpTab.tsx
function useOverview(workspaceId) {
  const applied = useCall("mcp/list", { workspaceId });
  const status = useCall("mcp/status", applied.data ? { workspaceId } : null);
  const overview = status.data ?? applied.data;
  const { reload } = status;
  const all = [overview?.servers, overview?.workspace?.servers, overview?.profileServers].flatMap(
    (list) => list ?? []
  );
  const delay = all.some((server) => server.status?.state === "connecting") ? POLL_MS3.connecting : POLL_MS3.settled;
  (0, import_react52.useEffect)(() => reload(), [applied.data, reload]);
  usePolling(status, delay);
  return { source: { ...applied, error: applied.error ?? status.error }, overview, onChanged: reload };
}
function Problems({ group, title }) {
  return /* @__PURE__ */ (0, import_jsx_runtime81.jsxs)(import_jsx_runtime81.Fragment, { children: [
    group.fileProblem && /* @__PURE__ */ (0, import_jsx_runtime81.jsx)(Banner, { tone: "danger", title, children: group.fileProblem }),
    group.warnings.map((warning) => /* @__PURE__ */ (0, import_jsx_runtime81.jsx)(Banner, { tone: "warning", children: warning }, warning))
  ] });
}
function McpTab() {
  const t = useText(messages14);
  const workspaceId = useScope()?.workspaceId;
  const { source, overview, onChanged } = useOverview(workspaceId);
  const [task, setTask] = (0, import_react52.useState)();
  const dialog = { onChanged, onClose: () => setTask(void 0) };
  const actions = /* @__PURE__ */ (0, import_jsx_runtime81.jsxs)(import_jsx_runtime81.Fragment, { children: [
    /* @__PURE__ */ (0, import_jsx_runtime81.jsx)(Button, { onClick: () => setTask({ kind: "paste" }), children: t.paste }),
    /* @__PURE__ */ (0, import_jsx_runtime81.jsx)(Button, { variant: "primary", icon: "plus", onClick: () => setTask({ kind: "add" }), children: t.add })
  ] });
  return /* @__PURE__ */ (0, import_jsx_runtime81.jsxs)(TabPage, { source, toolbar: /* @__PURE__ */ (0, import_jsx_runtime81.jsx)(ScopePicker, {}), actions, description: t.description, children: [
    overview && /* @__PURE__ */ (0, import_jsx_runtime81.jsx)(Problems, { group: overview, title: t.fileProblem }),
    overview?.path && /* @__PURE__ */ (0, import_jsx_runtime81.jsxs)(Section, { title: t.servers, description: /* @__PURE__ */ (0, import_jsx_runtime81.jsx)(Code, { children: overview.path }), children: [
      overview.servers.length === 0 && /* @__PURE__ */ (0, import_jsx_runtime81.jsx)(EmptyState, { title: t.empty, children: t.emptyHint }),
      /* @__PURE__ */ (0, import_jsx_runtime81.jsx)(List, { children: overview.servers.map((server) => /* @__PURE__ */ (0, import_jsx_runtime81.jsx)(
        ServerRow,
        {
          server,
          onChanged,
          onTask: (kind) => setTask({ kind, server })
        },
        server.name
      )) })
    ] }),
    overview && !workspaceId && /* @__PURE__ */ (0, import_jsx_runtime81.jsx)(Note, { children: t.chooseWorkspace }),
    workspaceId && overview?.workspace && /* @__PURE__ */ (0, import_jsx_runtime81.jsxs)(Section, { title: t.workspace, description: t.workspaceHint, children: [
      /* @__PURE__ */ (0, import_jsx_runtime81.jsx)(Problems, { group: overview.workspace, title: t.workspaceProblem }),
      overview.workspace.servers.length === 0 && /* @__PURE__ */ (0, import_jsx_runtime81.jsx)(Note, { children: t.noWorkspaceServers }),
      /* @__PURE__ */ (0, import_jsx_runtime81.jsx)(List, { children: overview.workspace.servers.map((server) => /* @__PURE__ */ (0, import_jsx_runtime81.jsx)(WorkspaceRow, { server, workspaceId, onChanged }, server.setup?.id)) })
    ] }),
    overview && overview.profileServers.length > 0 && /* @__PURE__ */ (0, import_jsx_runtime81.jsx)(Section, { title: t.profile, description: t.profileHint, children: /* @__PURE__ */ (0, import_jsx_runtime81.jsx)(List, { children: overview.profileServers.map((server) => /* @__PURE__ */ (0, import_jsx_runtime81.jsx)(ProfileRow, { server, onChanged }, server.id)) }) }),
    task?.kind === "paste" && /* @__PURE__ */ (0, import_jsx_runtime81.jsx)(PasteDialog, { ...dialog }),
    task?.kind === "add" && /* @__PURE__ */ (0, import_jsx_runtime81.jsx)(ServerDialog, { ...dialog }),
    task?.kind === "edit" && /* @__PURE__ */ (0, import_jsx_runtime81.jsx)(ServerDialog, { server: task.server, ...dialog }),
    task?.kind === "remove" && /* @__PURE__ */ (0, import_jsx_runtime81.jsx)(
      ConfirmDialog,
      {
        title: t.remove(task.server.name),
        confirmLabel: t.removeLabel,
        danger: true,
        onConfirm: () => call("mcp/remove", { name: task.server.name }).finally(onChanged),
        onClose: dialog.onClose,
        children: t.removeText
      }
    )
  ] });
}
var import_react52, import_jsx_runtime81, POLL_MS3;
var init_McpTab = __esm({
  "client/mcp/McpTab.tsx"() {
    "use strict";
    import_react52 = require("react");
    init_core();
    init_ui();
    init_messages13();
    init_PasteDialog();
    init_ServerDialog();
    init_ServerRow();
    init_WorkspaceRow();
    import_jsx_runtime81 = require("react/jsx-runtime");
    POLL_MS3 = { connecting: 400, settled: 2e3 };
  }
});

// client/mcp/mcp.css
var init_mcp = __esm({
  "client/mcp/mcp.css"() {
  }
});

// client/mcp/index.tsx
var mcp_exports = {};
__export(mcp_exports, {
  apply: () => apply16,
  inject: () => inject16
});
function apply16(ctx) {
  addPluginsTab(ctx, { id: "mcp", order: 12, label: () => currentText(messages14).title }, McpTab);
}
var inject16;
var init_mcp2 = __esm({
  "client/mcp/index.tsx"() {
    "use strict";
    init_core();
    init_McpTab();
    init_messages13();
    init_mcp();
    inject16 = ["slots"];
  }
});

// client/instructions/messages.ts
var messages15;
var init_messages14 = __esm({
  "client/instructions/messages.ts"() {
    "use strict";
    init_core();
    messages15 = defineMessages(
      {
        title: "Instructions",
        description: "dsh sends these files with every conversation. A saved change reaches the next request.",
        personal: "Personal",
        project: "Project",
        chooseWorkspace: "Choose a workspace above to see its files.",
        none: "No files yet.",
        otherTools: "From other tools",
        otherToolsHint: "dsh does not load these itself. This plugin sends them once you say yes on the Project tab.",
        inUse: "In use",
        off: "dsh loads no instruction files here",
        offHint: "The default preset, and the presets of the open conversations, have instruction loading switched off.",
        budget: "dsh’s budget",
        used: (used, budget, tokens) => `${used} of ${budget} used, about ${tokens} tokens`,
        budgetHelp: "Past the budget, dsh leaves out files from the top of this page, then cuts the last one short.",
        limits: (source, edit) => `dsh reads files of up to ${source}. This page edits up to ${edit}.`,
        differ: "Open conversations use presets with other limits. The budget shown is the default preset’s.",
        size: (bytes, tokens, share) => `${bytes} · about ${tokens} tokens · ${share} of the budget`,
        draftSize: (bytes, limit) => `${bytes} of at most ${limit}`,
        status: {
          loaded: "Sent",
          truncated: "Cut short",
          overBudget: "Over the budget, not sent",
          excluded: "Left out by claudeMdExcludes, not sent",
          duplicate: "Same text as an earlier file, not sent again",
          tooLarge: "Too large, not sent",
          notUtf8: "Not sent: save it as UTF-8",
          unreadable: "Cannot be read",
          brokenLink: "Broken link",
          absent: ""
        },
        included: (bytes) => `Only the first ${bytes} are sent.`,
        linkTo: (target) => `Link to ${target}`,
        outside: "Links outside the project",
        outsideText: (name, target) => `${name} is a link to ${target}, which is not one of the project’s own files. Saving changes that file.`,
        openAnyway: "Open anyway",
        create: (name) => `Create ${name}`,
        edit: (name) => `Edit ${name}`,
        delete: (name) => `Delete ${name}`,
        deleteFile: (path) => `${path} will be deleted. This cannot be undone.`,
        deleteLink: (path) => `The link ${path} will be deleted. Its target stays.`,
        content: "Content"
      },
      {
        title: "指令",
        description: "dsh 会在每个对话中发送这些文件。保存的更改在下一次请求时生效。",
        personal: "个人",
        project: "项目",
        chooseWorkspace: "在上方选择工作区以查看其文件。",
        none: "还没有文件。",
        otherTools: "来自其他工具",
        otherToolsHint: "dsh 本身不加载这些文件。在“项目”标签页中启用后，由本插件发送。",
        inUse: "已启用",
        off: "dsh 在此不加载指令文件",
        offHint: "默认预设和已打开对话的预设都关闭了指令加载。",
        budget: "dsh 的预算",
        used: (used, budget, tokens) => `已用 ${used} / ${budget}，约 ${tokens} 个 token`,
        budgetHelp: "超出预算时，dsh 从本页最上方的文件开始省略，最后截断末尾的文件。",
        limits: (source, edit) => `dsh 读取不超过 ${source} 的文件，本页可编辑不超过 ${edit} 的文件。`,
        differ: "已打开的对话使用了限制不同的预设。此处显示默认预设的预算。",
        size: (bytes, tokens, share) => `${bytes} · 约 ${tokens} 个 token · 占预算 ${share}`,
        draftSize: (bytes, limit) => `${bytes}，上限 ${limit}`,
        status: {
          loaded: "会发送",
          truncated: "被截断",
          overBudget: "超出预算，不发送",
          excluded: "已被 claudeMdExcludes 排除，不发送",
          duplicate: "与前面的文件内容相同，不重复发送",
          tooLarge: "过大，不发送",
          notUtf8: "不发送：请另存为 UTF-8",
          unreadable: "无法读取",
          brokenLink: "链接已失效",
          absent: ""
        },
        included: (bytes) => `只发送前 ${bytes}。`,
        linkTo: (target) => `链接到 ${target}`,
        outside: "链接到项目之外",
        outsideText: (name, target) => `${name} 链接到 ${target}，它不是项目自身的文件。保存会修改该文件。`,
        openAnyway: "仍然打开",
        create: (name) => `创建 ${name}`,
        edit: (name) => `编辑 ${name}`,
        delete: (name) => `删除 ${name}`,
        deleteFile: (path) => `将删除 ${path}，且无法撤销。`,
        deleteLink: (path) => `将删除链接 ${path}，其目标文件保留。`,
        content: "内容"
      }
    );
  }
});

// client/instructions/OtherTools.tsx
function OtherTools({ workspaceId }) {
  const t = useText(messages15);
  const { data } = useCall("project/list", { workspaceId });
  const items = data?.items.filter((item) => item.kind === "instructions" && item.switchedOn != null) ?? [];
  if (items.length === 0) return null;
  return /* @__PURE__ */ (0, import_jsx_runtime82.jsx)(Section, { title: t.otherTools, description: t.otherToolsHint, children: /* @__PURE__ */ (0, import_jsx_runtime82.jsx)(List, { children: items.map((item) => /* @__PURE__ */ (0, import_jsx_runtime82.jsx)(
    ListRow,
    {
      title: item.shortPath,
      muted: item.status !== "active",
      description: item.reason,
      badges: /* @__PURE__ */ (0, import_jsx_runtime82.jsxs)(import_jsx_runtime82.Fragment, { children: [
        /* @__PURE__ */ (0, import_jsx_runtime82.jsx)(OriginBadge, { origin: item.origin }),
        item.status === "active" && /* @__PURE__ */ (0, import_jsx_runtime82.jsx)(Badge, { tone: "success", children: t.inUse })
      ] })
    },
    item.id
  )) }) });
}
var import_jsx_runtime82;
var init_OtherTools = __esm({
  "client/instructions/OtherTools.tsx"() {
    "use strict";
    init_core();
    init_ui();
    init_messages14();
    import_jsx_runtime82 = require("react/jsx-runtime");
  }
});

// client/instructions/InstructionsTab.tsx
function InstructionsTab() {
  const t = useText(messages15);
  const workspaceId = useScope()?.workspaceId;
  const list = useCall("instructions/list", { workspaceId });
  const [task, setTask] = (0, import_react53.useState)();
  const { files = [], limits } = list.data ?? {};
  const close = () => setTask((current) => current === task ? void 0 : current);
  return /* @__PURE__ */ (0, import_jsx_runtime83.jsxs)(TabPage, { source: list, toolbar: /* @__PURE__ */ (0, import_jsx_runtime83.jsx)(ScopePicker, {}), description: t.description, children: [
    list.data && !limits && /* @__PURE__ */ (0, import_jsx_runtime83.jsx)(EmptyState, { title: t.off, children: t.offHint }),
    limits && /* @__PURE__ */ (0, import_jsx_runtime83.jsxs)(import_jsx_runtime83.Fragment, { children: [
      /* @__PURE__ */ (0, import_jsx_runtime83.jsx)(
        Budget,
        {
          limits,
          isOver: files.some(({ status }) => status === "truncated" || status === "overBudget")
        }
      ),
      /* @__PURE__ */ (0, import_jsx_runtime83.jsx)(Files, { title: t.personal, files: files.filter((file) => file.personal), limits, onTask: setTask }),
      workspaceId ? /* @__PURE__ */ (0, import_jsx_runtime83.jsx)(Files, { title: t.project, files: files.filter((file) => !file.personal), limits, onTask: setTask }) : /* @__PURE__ */ (0, import_jsx_runtime83.jsx)(Section, { title: t.project, description: t.chooseWorkspace })
    ] }),
    /* @__PURE__ */ (0, import_jsx_runtime83.jsx)(OtherTools, { workspaceId }),
    task?.kind === "warn" && /* @__PURE__ */ (0, import_jsx_runtime83.jsx)(
      ConfirmDialog,
      {
        title: t.outside,
        confirmLabel: t.openAnyway,
        onConfirm: () => setTask({ ...task, kind: "edit" }),
        onClose: close,
        children: t.outsideText(task.file.name, task.file.target ?? "")
      }
    ),
    task?.kind === "edit" && limits && /* @__PURE__ */ (0, import_jsx_runtime83.jsx)(Editor, { file: task.file, workspaceId, limits, onSaved: list.reload, onClose: close }),
    task?.kind === "delete" && /* @__PURE__ */ (0, import_jsx_runtime83.jsx)(
      DeleteDialog,
      {
        title: t.delete(task.file.name),
        onConfirm: () => call("instructions/delete", { workspaceId, id: task.file.id }).finally(list.reload),
        onClose: close,
        children: (task.file.target ? t.deleteLink : t.deleteFile)(task.file.path)
      }
    )
  ] });
}
function Budget({ limits, isOver }) {
  const t = useText(messages15);
  const { usedBytes, usedTokens, budgetBytes } = limits;
  const used = t.used(formatBytes(usedBytes), formatBytes(budgetBytes), formatCount(usedTokens));
  const aside = /* @__PURE__ */ (0, import_jsx_runtime83.jsxs)(import_jsx_runtime83.Fragment, { children: [
    used,
    /* @__PURE__ */ (0, import_jsx_runtime83.jsx)(Help, { topic: t.budget, children: t.budgetHelp })
  ] });
  return /* @__PURE__ */ (0, import_jsx_runtime83.jsxs)(Section, { title: t.budget, aside, children: [
    /* @__PURE__ */ (0, import_jsx_runtime83.jsx)("div", { className: "pfi-budget", "data-tone": isOver ? "warning" : "info", "aria-hidden": true, children: /* @__PURE__ */ (0, import_jsx_runtime83.jsx)("div", { style: { width: `${100 * usedBytes / budgetBytes}%` } }) }),
    /* @__PURE__ */ (0, import_jsx_runtime83.jsx)(Note, { children: t.limits(formatBytes(limits.sourceBytes), formatBytes(limits.editBytes)) }),
    limits.differ && /* @__PURE__ */ (0, import_jsx_runtime83.jsx)(Note, { tone: "warning", children: t.differ })
  ] });
}
function Files({ title, files, limits, onTask }) {
  const t = useText(messages15);
  const present = files.filter((file) => file.status !== "absent");
  const absent = files.filter((file) => file.status === "absent");
  const sizeOf = ({ bytes, tokens }) => {
    if (bytes == null) return void 0;
    const share = 100 * bytes / limits.budgetBytes;
    const percent = share > 0 && share < 1 ? "<1%" : `${formatCount(share)}%`;
    return tokens == null ? formatBytes(bytes) : t.size(formatBytes(bytes), formatCount(tokens), percent);
  };
  return /* @__PURE__ */ (0, import_jsx_runtime83.jsxs)(Section, { title, description: present.length === 0 && t.none, children: [
    /* @__PURE__ */ (0, import_jsx_runtime83.jsx)(List, { children: present.map((file) => /* @__PURE__ */ (0, import_jsx_runtime83.jsx)(
      ListRow,
      {
        title: /* @__PURE__ */ (0, import_jsx_runtime83.jsx)("span", { title: file.path, children: file.name }),
        badges: /* @__PURE__ */ (0, import_jsx_runtime83.jsxs)(import_jsx_runtime83.Fragment, { children: [
          /* @__PURE__ */ (0, import_jsx_runtime83.jsx)(Badge, { tone: TONES11[file.status] ?? "warning", children: t.status[file.status] }),
          file.outside && /* @__PURE__ */ (0, import_jsx_runtime83.jsx)(Badge, { tone: "danger", children: t.outside })
        ] }),
        description: /* @__PURE__ */ (0, import_jsx_runtime83.jsxs)(import_jsx_runtime83.Fragment, { children: [
          /* @__PURE__ */ (0, import_jsx_runtime83.jsx)("div", { children: sizeOf(file) }),
          file.includedBytes != null && /* @__PURE__ */ (0, import_jsx_runtime83.jsx)("div", { children: t.included(formatBytes(file.includedBytes)) }),
          file.target && /* @__PURE__ */ (0, import_jsx_runtime83.jsx)("div", { children: t.linkTo(file.target) })
        ] }),
        actions: /* @__PURE__ */ (0, import_jsx_runtime83.jsxs)(import_jsx_runtime83.Fragment, { children: [
          /* @__PURE__ */ (0, import_jsx_runtime83.jsx)(
            IconButton,
            {
              icon: "edit",
              label: t.edit(file.name),
              disabled: file.status === "brokenLink",
              onClick: () => onTask({ kind: file.outside ? "warn" : "edit", file })
            }
          ),
          /* @__PURE__ */ (0, import_jsx_runtime83.jsx)(
            IconButton,
            {
              icon: "trash",
              danger: true,
              label: t.delete(file.name),
              onClick: () => onTask({ kind: "delete", file })
            }
          )
        ] })
      },
      file.id
    )) }),
    /* @__PURE__ */ (0, import_jsx_runtime83.jsx)(Inline, { children: absent.map((file) => /* @__PURE__ */ (0, import_jsx_runtime83.jsx)(Button, { size: "sm", icon: "plus", title: file.path, onClick: () => onTask({ kind: "edit", file }), children: t.create(file.name) }, file.id)) })
  ] });
}
function Editor({ file, workspaceId, limits, onSaved, onClose }) {
  const t = useText(messages15);
  const isNew = file.status === "absent";
  const named = { workspaceId, id: file.id, acceptedTarget: file.outside ? file.target : void 0 };
  const load = () => call("instructions/read", named).catch((error) => {
    if (isNew && error instanceof CallError && error.code === "missing") return { text: "" };
    throw error;
  });
  return /* @__PURE__ */ (0, import_jsx_runtime83.jsxs)(
    FileDialog,
    {
      title: (isNew ? t.create : t.edit)(file.name),
      label: t.content,
      load,
      save: (draft) => call("instructions/save", { ...named, ...draft }).then(onSaved),
      onClose,
      note: (text) => {
        const bytes = new TextEncoder().encode(text).length;
        return /* @__PURE__ */ (0, import_jsx_runtime83.jsx)(Note, { tone: bytes > limits.editBytes ? "danger" : void 0, children: t.draftSize(formatBytes(bytes), formatBytes(limits.editBytes)) });
      },
      children: [
        /* @__PURE__ */ (0, import_jsx_runtime83.jsx)(Note, { children: /* @__PURE__ */ (0, import_jsx_runtime83.jsx)(Code, { children: file.path }) }),
        file.target && /* @__PURE__ */ (0, import_jsx_runtime83.jsx)(Banner, { tone: file.outside ? "warning" : "neutral", children: t.linkTo(file.target) })
      ]
    }
  );
}
var import_react53, import_jsx_runtime83, TONES11;
var init_InstructionsTab = __esm({
  "client/instructions/InstructionsTab.tsx"() {
    "use strict";
    import_react53 = require("react");
    init_core();
    init_ui();
    init_messages14();
    init_OtherTools();
    import_jsx_runtime83 = require("react/jsx-runtime");
    TONES11 = { loaded: "success", duplicate: "neutral", excluded: "neutral" };
  }
});

// client/instructions/instructions.css
var init_instructions = __esm({
  "client/instructions/instructions.css"() {
  }
});

// client/instructions/index.tsx
var instructions_exports = {};
__export(instructions_exports, {
  apply: () => apply17,
  inject: () => inject17
});
function apply17(ctx) {
  addPluginsTab(ctx, { id: "instructions", order: 13, label: () => currentText(messages15).title }, InstructionsTab);
}
var inject17;
var init_instructions2 = __esm({
  "client/instructions/index.tsx"() {
    "use strict";
    init_core();
    init_InstructionsTab();
    init_messages14();
    init_instructions();
    inject17 = ["slots"];
  }
});

// client/index.tsx
var index_exports = {};
__export(index_exports, {
  apply: () => apply18
});
module.exports = __toCommonJS(index_exports);
init_feature();
var FEATURES = {
  styles: () => Promise.resolve().then(() => (init_styles(), styles_exports)),
  language: () => Promise.resolve().then(() => (init_language(), language_exports)),
  workspaces: () => Promise.resolve().then(() => (init_workspaces(), workspaces_exports)),
  lateFailures: () => Promise.resolve().then(() => (init_LateFailures(), LateFailures_exports)),
  dock: () => Promise.resolve().then(() => (init_dock2(), dock_exports)),
  project: () => Promise.resolve().then(() => (init_project2(), project_exports)),
  rules: () => Promise.resolve().then(() => (init_rules2(), rules_exports)),
  envs: () => Promise.resolve().then(() => (init_envs2(), envs_exports)),
  commands: () => Promise.resolve().then(() => (init_commands(), commands_exports)),
  hooks: () => Promise.resolve().then(() => (init_hooks(), hooks_exports)),
  inject: () => Promise.resolve().then(() => (init_inject(), inject_exports)),
  guard: () => Promise.resolve().then(() => (init_guard(), guard_exports)),
  draft: () => Promise.resolve().then(() => (init_draft2(), draft_exports)),
  commit: () => Promise.resolve().then(() => (init_commit2(), commit_exports)),
  skills: () => Promise.resolve().then(() => (init_skills2(), skills_exports)),
  mcp: () => Promise.resolve().then(() => (init_mcp2(), mcp_exports)),
  instructions: () => Promise.resolve().then(() => (init_instructions2(), instructions_exports))
};
function apply18(ctx) {
  for (const [name, load] of Object.entries(FEATURES)) void startFeature(ctx, name, load);
}

return module.exports;
} });
